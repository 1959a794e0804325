//! A scenario or a playlist as a parameter of an address: a format version, a dot, and the text,
//! deflated (with zlib's checksum) and written in base64url.

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use partiscope_sim::document::{Error, MAX_BYTES};

use crate::edit;

pub const VERSION: u32 = 1;
const BEST_COMPRESSION: u8 = 9;
/// A link may be cut in the middle of a byte. It is for the inflater to say that it was cut.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkError {
    CutOff,
    Damaged,
    TooLarge,
    /// It was made by a later release.
    Newer,
}

impl LinkError {
    /// The key of the phrase that explains it.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::CutOff => "link.cut-off",
            Self::Damaged => "link.damaged",
            Self::TooLarge => "link.too-large",
            Self::Newer => "link.newer",
        }
    }
}

/// Leaves out what [`edit::scrub`] does, so that no link can hold a password.
pub fn encode(scenario: &str) -> Result<String, Error> {
    Ok(pack(&edit::scrub(scenario)?.text))
}

pub(crate) fn pack(text: &str) -> String {
    format!("{VERSION}.{}", BASE64.encode(compress_to_vec_zlib(text.as_bytes(), BEST_COMPRESSION)))
}

pub fn decode(link: &str) -> Result<String, LinkError> {
    let link = link.trim();
    let (version, body) = link.split_once('.').unwrap_or((link, ""));
    match version.parse::<u32>() {
        Ok(VERSION) => {}
        Ok(later) if later > VERSION => return Err(LinkError::Newer),
        _ if link.is_empty() => return Err(LinkError::CutOff),
        _ => return Err(LinkError::Damaged),
    }
    // Chat programs end a link that they shorten with dots.
    let body = body.trim_end_matches(['.', '…']).as_bytes();
    let whole_bytes = &body[..body.len() - usize::from(body.len() % 4 == 1)];
    let deflated = BASE64.decode(whole_bytes).map_err(|_| LinkError::Damaged)?;
    let text =
        decompress_to_vec_zlib_with_limit(&deflated, MAX_BYTES).map_err(|error| {
            match error.status {
                TINFLStatus::HasMoreOutput => LinkError::TooLarge,
                TINFLStatus::FailedCannotMakeProgress => LinkError::CutOff,
                _ => LinkError::Damaged,
            }
        })?;
    String::from_utf8(text).map_err(|_| LinkError::Damaged)
}
