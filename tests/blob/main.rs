//! Blobs and images that are damaged, forged, or written by an earlier release.
#![cfg(feature = "builder")]

mod damage;
mod exercise;
mod fields;
mod forgery;
mod golden;
mod image;
mod image_c;
mod image_damage;
mod parts;
mod route;
mod rover;
#[path = "../support/mod.rs"]
mod support;
mod use_image;
