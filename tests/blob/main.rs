//! Blobs that are damaged, forged, or written by an earlier release.
#![cfg(feature = "builder")]

mod damage;
mod exercise;
mod fields;
mod forgery;
mod golden;
mod parts;
mod route;
mod rover;
