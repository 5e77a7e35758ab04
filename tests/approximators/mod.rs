//! What every approximator must do, and what tells each from the others.

mod adaptive;
mod laws;
mod on_paper;
mod roster;
mod settings;
mod spaces;
mod watch;
