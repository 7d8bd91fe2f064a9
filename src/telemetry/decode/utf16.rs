//! UTF-16, which is what PowerShell writes when a capture is redirected to a file.

pub(super) struct Utf16 {
    unit: fn([u8; 2]) -> u16,
    /// The start of a character that the last read split.
    carried: Vec<u8>,
}

impl Utf16 {
    /// Goes by where the zeros are, since boot noise may look like a byte-order mark.
    pub fn detect(start: &[u8]) -> Option<Self> {
        let pairs = start[..start.len().min(256)].as_chunks().0;
        let orders = [u16::from_le_bytes, u16::from_be_bytes];
        let unit = orders.into_iter().find(|unit| {
            let ascii = pairs.iter().filter(|&&pair| (9..127).contains(&unit(pair)));
            pairs.len() >= 4 && ascii.count() * 4 >= pairs.len() * 3
        })?;
        let carried = Vec::new();
        Some(Self { unit, carried })
    }

    pub fn convert(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.carried.extend_from_slice(bytes);
        let pairs = self.carried.as_chunks().0;
        let mut units: Vec<u16> = pairs.iter().copied().map(self.unit).collect();
        units.pop_if(|last| (0xD800..0xDC00).contains(last));
        self.carried.drain(..2 * units.len());
        String::from_utf16_lossy(&units).into_bytes()
    }
}
