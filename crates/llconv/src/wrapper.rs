//! The header that Android and Apple put before bitcode.

use llconv_container::{AndroidHeader, Wrapper as Header};

use crate::Error;

/// A wrapper around raw bitcode: Android's, in its 24-byte or its tagged form, or Apple's.
///
/// ```
/// # use llconv::Wrapper;
/// # let raw = llconv::Module::read(b"@g = global i32 0")?.to_bitcode()?;
/// let wrapped = Wrapper::android(19).wrap(&raw)?;
/// let (wrapper, bitcode) = Wrapper::split(&wrapped)?;
/// assert_eq!(wrapper.and_then(|wrapper| wrapper.target_api()), Some(19));
/// assert_eq!(bitcode, raw);
/// # Ok::<(), llconv::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wrapper(pub(crate) Header);

impl Wrapper {
    /// Android's tagged header, with compiler version 0 and optimisation level 3.
    pub fn android(target_api: u32) -> Wrapper {
        Wrapper(Header::Android(AndroidHeader::new(target_api)))
    }

    /// Android's tagged header.
    pub fn android_with(target_api: u32, compiler_version: u32, optimization_level: u32) -> Wrapper {
        Wrapper(Header::Android(AndroidHeader::tagged(target_api, compiler_version, optimization_level)))
    }

    /// Android's 24-byte header, as early apps have it.
    pub fn android_short(target_api: u32) -> Wrapper {
        Wrapper(Header::Android(AndroidHeader { fields: None, ..AndroidHeader::new(target_api) }))
    }

    /// Apple's header, with the CPU type of a target triple.
    pub fn apple(triple: &str) -> Wrapper {
        Wrapper(Header::apple(triple))
    }

    /// The wrapper, if there is one, and the raw bitcode. An error for anything but bitcode.
    pub fn split(bytes: &[u8]) -> Result<(Option<Wrapper>, &[u8]), Error> {
        Error::check_size(bytes)?;
        llconv_container::unwrap(bytes).map(|(header, raw)| (header.map(Wrapper), raw)).map_err(Error::container)
    }

    /// This header followed by raw bitcode. A header that was read keeps all its fields, unknown ones too.
    pub fn wrap(&self, raw: &[u8]) -> Result<Vec<u8>, Error> {
        self.0.wrap(raw).map_err(Error::container)
    }

    fn android_header(&self) -> Option<&AndroidHeader> {
        if let Header::Android(header) = &self.0 { Some(header) } else { None }
    }

    pub(crate) fn into_android(self) -> Option<AndroidHeader> {
        self.android_header().cloned()
    }

    /// Android's API level. None for Apple's header.
    pub fn target_api(&self) -> Option<u32> {
        self.android_header().map(|header| header.target_api)
    }

    /// The version of Android's header. None for Apple's.
    pub fn header_version(&self) -> Option<u32> {
        self.android_header().map(|header| header.header_version)
    }

    /// The version of the RenderScript compiler, or 0 if the header does not say.
    pub fn compiler_version(&self) -> u32 {
        self.android_header().unwrap_or(&AndroidHeader::new(0)).compiler_version()
    }

    /// The optimisation level, or 3 if the header does not say.
    pub fn optimization_level(&self) -> u32 {
        self.android_header().unwrap_or(&AndroidHeader::new(0)).optimization_level()
    }

    /// The tags and contents of the fields of Android's tagged header, known or not.
    pub fn tagged_fields(&self) -> impl Iterator<Item = (u16, &[u8])> {
        let fields = self.android_header().into_iter().flat_map(|header| header.fields.iter().flatten());
        fields.map(|field| (field.tag, &field.data[..]))
    }

    /// The Mach-O CPU type of Apple's header. None for Android's.
    pub fn cpu_type(&self) -> Option<u32> {
        if let Header::Apple { cpu_type } = self.0 { Some(cpu_type) } else { None }
    }
}
