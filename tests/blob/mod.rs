//! Blobs and images that are damaged, forged, or written by an earlier release.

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
mod use_image;
