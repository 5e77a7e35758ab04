use alloc::string::String;
use core::fmt::{self, Write};

/// A name in an error message. `{:?}` would link 4 KiB of Unicode tables into a microcontroller's flash.
pub(crate) struct Quoted<'a, T: ?Sized>(pub(crate) &'a T);

impl fmt::Display for Quoted<'_, String> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        self.0.chars().try_for_each(|symbol| match symbol {
            '"' | '\\' | ..' ' | '\u{7f}'..='\u{9f}' => write!(f, "\\u{{{:x}}}", u32::from(symbol)),
            _ => f.write_char(symbol),
        })?;
        f.write_char('"')
    }
}

impl fmt::Display for Quoted<'_, [String]> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('[')?;
        for (index, name) in self.0.iter().enumerate() {
            write!(f, "{}{}", if index > 0 { ", " } else { "" }, Quoted(name))?;
        }
        f.write_char(']')
    }
}
