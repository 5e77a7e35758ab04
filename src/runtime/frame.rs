//! The header of a blob, an image or a saved portfolio: a magic number, then the version, the whole length and the checksum of
//! the body, each a little-endian `u32`.

const MAGIC_BYTES: usize = 8;
const HEADER_BYTES: usize = MAGIC_BYTES + 3 * size_of::<u32>();

/// A kind of file.
pub(crate) struct Frame {
    pub(crate) magic: [u8; MAGIC_BYTES],
    /// The version that is written, and the newest that is read.
    pub(crate) version: u32,
}

/// Why a header was refused. Each kind of file words this in its own error.
pub(crate) enum FrameError {
    OtherMagic,
    NewerFormat { found: u32 },
    CutShort { expected: usize, found: usize },
    Corrupt(&'static str),
}

impl Frame {
    #[cfg(feature = "alloc")]
    pub(crate) fn wrap(&self, body: &[u8]) -> alloc::vec::Vec<u8> {
        let fields = [self.version, (HEADER_BYTES + body.len()) as u32, crc32(body)].map(u32::to_le_bytes);
        [&self.magic, fields.as_flattened(), body].concat()
    }

    /// The version and the body, if that is whole and undamaged.
    #[inline]
    pub(crate) fn open<'a>(&self, bytes: &'a [u8]) -> Result<(u32, &'a [u8]), FrameError> {
        if bytes.iter().zip(&self.magic).any(|(byte, magic)| byte != magic) {
            return Err(FrameError::OtherMagic);
        }
        let cut_short = |expected| FrameError::CutShort { expected, found: bytes.len() };
        let (header, body) = bytes.split_first_chunk::<HEADER_BYTES>().ok_or(cut_short(HEADER_BYTES))?;
        let fields = header[MAGIC_BYTES..].as_chunks().0;
        let field = |index: usize| u32::from_le_bytes(fields[index]);
        let (version, len, checksum) = (field(0), field(1), field(2));
        match version {
            0 => Err(FrameError::Corrupt("its format version is 0")),
            found if found > self.version => Err(FrameError::NewerFormat { found }),
            _ if bytes.len() < len as usize => Err(cut_short(len as usize)),
            _ if bytes.len() > len as usize => Err(FrameError::Corrupt("it is longer than its header says")),
            _ if crc32(body) != checksum => Err(FrameError::Corrupt("its checksum does not match")),
            _ => Ok((version, body)),
        }
    }
}

#[cfg(not(target_os = "none"))]
pub(super) use crc32fast::hash as crc32;

#[cfg(target_os = "none")]
pub(super) use small_crc32 as crc32;

/// The same checksum, four bits at a time. The crates' tables take 1 to 16 KiB of a microcontroller's flash, and this
/// one takes 64 bytes.
#[cfg(any(target_os = "none", test))]
pub(super) fn small_crc32(bytes: &[u8]) -> u32 {
    static TABLE: [u32; 16] = {
        let (mut table, mut bit) = ([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], 0);
        while bit < 4 * table.len() {
            table[bit / 4] = (table[bit / 4] >> 1) ^ ((table[bit / 4] & 1) * 0xEDB8_8320);
            bit += 1;
        }
        table
    };
    #[inline(always)]
    fn next_byte(crc: u32) -> u32 {
        let crc = TABLE[crc as usize % 16] ^ crc >> 4;
        TABLE[crc as usize % 16] ^ crc >> 4
    }
    let ((words, rest), mut crc) = (bytes.as_chunks(), u32::MAX);
    for &word in words {
        crc = next_byte(next_byte(next_byte(next_byte(crc ^ u32::from_le_bytes(word)))));
    }
    !rest.iter().fold(crc, |crc, &byte| next_byte(crc ^ u32::from(byte)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_checksums_agree() {
        let bytes: Vec<u8> = (0..600u32).map(|n| (n * n / 7) as u8).collect();
        for len in 0..bytes.len() {
            assert_eq!(super::small_crc32(&bytes[..len]), crc32fast::hash(&bytes[..len]));
        }
    }
}
