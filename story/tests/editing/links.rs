//! A link gives back its scenario, or says what happened to it.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use partiscope_sim::document::MAX_BYTES;
use partiscope_story::link::{LinkError, decode, encode};

use crate::spellings::Writer;

#[test]
fn a_link_holds_the_text_exactly_and_needs_no_escaping() {
    for seed in 0..20 {
        let text = Writer::new(seed).scenario();
        let link = encode(&text).unwrap();
        assert!(link.bytes().all(|c| c.is_ascii_alphanumeric() || b".-_".contains(&c)));
        assert_eq!(decode(&link), Ok(text));
    }
}

#[test]
fn a_link_that_is_cut_anywhere_says_so() {
    let link = encode(&Writer::new(1).scenario()).unwrap();
    for length in 0..link.len() {
        assert_eq!(decode(&link[..length]), Err(LinkError::CutOff), "at {length}");
    }
    assert_eq!(decode(&format!("{}…", &link[..40])), Err(LinkError::CutOff));
}

#[test]
fn a_changed_character_never_gives_another_scenario() {
    let text = Writer::new(2).scenario();
    let link = encode(&text).unwrap();
    for place in 2..link.len() {
        let changed = format!("{}x{}", &link[..place], &link[place + 1..]);
        assert!(decode(&changed).ok().is_none_or(|decoded| decoded == text), "at {place}");
    }
    assert_eq!(decode("1.<script>"), Err(LinkError::Damaged));
    assert_eq!(decode("orders"), Err(LinkError::Damaged));
}

#[test]
fn a_link_inflates_up_to_the_limit_of_text_and_no_further() {
    let link = |bytes| {
        let deflated = compress_to_vec_zlib(&vec![b'\n'; bytes], 1);
        format!("1.{}", BASE64_URL_SAFE_NO_PAD.encode(deflated))
    };
    assert_eq!(decode(&link(MAX_BYTES)).map(|text| text.len()), Ok(MAX_BYTES));
    assert_eq!(decode(&link(MAX_BYTES + 1)), Err(LinkError::TooLarge));
}

#[test]
fn a_later_format_is_named_as_such() {
    assert_eq!(decode("2.whatever"), Err(LinkError::Newer));
}
