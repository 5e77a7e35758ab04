//! A command written out: as its name, and as a script for a launched job.

use std::{
    ffi::{OsStr, OsString},
    io,
    os::unix::ffi::OsStrExt,
};

use super::Settings;

/// The launcher and the limits are left out: they say where and how long a solver runs, not which it is. A variable
/// may hold a secret, so only a digest of its value is shown.
pub(super) fn name(Settings { env, program, args, .. }: &Settings) -> String {
    let shown = |word: &OsString| match word.as_bytes().escape_ascii().to_string() {
        word if word.is_empty() || word.contains(' ') => format!("'{word}'"),
        word => word,
    };
    let variables =
        env.iter().map(|(name, value)| format!("{}=#{:08x}", shown(name), crc32fast::hash(value.as_bytes())));
    variables.chain([program].into_iter().chain(args).map(shown)).collect::<Vec<_>>().join(" ")
}

/// Sets the variables and becomes the program. 126 is the shell's code for a program that cannot be run.
pub(super) fn script<'a>(env: &[(OsString, OsString)], words: impl Iterator<Item = &'a OsStr>) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    for (name, value) in env {
        text.extend([b"command export ", &quoted(name)[..], b"=", &quoted(value), b" || exit 126\n"].concat());
    }
    text.extend(b"exec ");
    text.extend(words.map(quoted).collect::<Vec<_>>().join(&b' '));
    if text.contains(&0) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "an argument or a variable holds a nul byte"));
    }
    Ok(text)
}

/// Between single quotes, a shell gives no other byte a meaning.
fn quoted(word: &OsStr) -> Vec<u8> {
    let pieces: Vec<_> = word.as_bytes().split(|&byte| byte == b'\'').collect();
    [b"'", &pieces.join(&br"'\''"[..])[..], b"'"].concat()
}
