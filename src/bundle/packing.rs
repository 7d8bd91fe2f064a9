//! A bundle as a zip, and that as text for a link.

use std::io::{self, Cursor, Write};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Bundle;
use crate::text::InputError;

/// Browsers take more, but mail and chat programs may not.
const MAX_LINK_CHARACTERS: usize = 30_000;

impl Bundle {
    pub fn to_zip(&self) -> Result<Vec<u8>, InputError> {
        let pack = || -> io::Result<Vec<u8>> {
            let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
            for at in self.places() {
                archive.start_file(at, SimpleFileOptions::default())?;
                archive.write_all(self.bytes(at))?;
            }
            Ok(archive.finish()?.into_inner())
        };
        pack().map_err(|error| InputError::new(format!("cannot be packed: {error}")))
    }

    pub fn to_link_text(&self) -> Result<String, InputError> {
        within_limit(BASE64_URL_SAFE_NO_PAD.encode(self.to_zip()?))
    }

    #[cfg(any(test, target_family = "wasm"))]
    pub fn from_link_text(text: &str) -> Result<Self, InputError> {
        let zip = BASE64_URL_SAFE_NO_PAD.decode(within_limit(text)?).ok();
        zip.and_then(|zip| Self::unpack("link.zip", &zip).ok())
            .ok_or_else(|| InputError::new("its files are cut short or damaged; copy it again"))
    }
}

fn within_limit<Text: AsRef<str>>(text: Text) -> Result<Text, InputError> {
    match text.as_ref().len() {
        ..=MAX_LINK_CHARACTERS => Ok(text),
        length => Err(InputError::new(format!(
            "the files come to {length} characters, and a link holds {MAX_LINK_CHARACTERS}; pass on the zip instead"
        ))),
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::text::fuzz;

    #[test]
    fn files_come_back_from_a_link_or_are_refused_with_the_limit() {
        let mut files = Bundle::of(&[("ours/main.py", "print('é')\r\n"), ("ours/lib/a b.py", "")]);
        let text = files.to_link_text().unwrap();
        let again = Bundle::from_link_text(&text).unwrap();
        assert!(again.places().eq(files.places()));
        assert_eq!(again.text("ours/main.py"), "print('é')\r\n");
        let cut = Bundle::from_link_text(&text[..text.len() - 40]).unwrap_err();
        assert!(cut.message.contains("copy it again"));

        let mut luck = ChaCha8Rng::seed_from_u64(1);
        files.put(
            "noise",
            Vec::from_iter((0..23_000).map(|_| luck.random::<u8>())),
        );
        let refusal = files.to_link_text().unwrap_err().message;
        assert!(refusal.contains("a link holds 30000"), "{refusal}");
    }

    #[test]
    fn fuzz_linked_files() {
        let text = Bundle::of(&[("a/main.py", "x = 1")]).to_link_text();
        fuzz::run(&[text.unwrap().as_bytes()], |bytes| {
            let _ = Bundle::from_link_text(&String::from_utf8_lossy(bytes));
        });
    }
}
