//! Address spaces whose meaning changed.

use llconv_ir::{Releases, releases_in};

/// AMDGPU's spaces are flat 0, region 2, constant 4 and private 5. Before, they were private 0, constant 2, flat 4
/// and region 5. Global memory is 1 and local memory 3 throughout.
pub(crate) const AMDGPU_FLAT_IS_DEFAULT: Releases = releases_in!([V7..]);
pub(crate) const AMDGPU_RENUMBERED: &[u32] = &[0, 2, 4, 5];

/// With the environment `amdgiz`, the older releases already had flat 0 and private 5.
pub(crate) const AMDGIZ_RENUMBERED: &[u32] = &[2, 4];
