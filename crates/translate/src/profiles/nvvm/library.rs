//! Which libNVVM the output is for.

use std::fmt;

use llconv_ir::Release;

use crate::facts::nvvm::{Cuda, Form, Intrinsic, Toolkit, number_of};

const DEFAULT_GPU: &str = "75";

/// A GPU and a CUDA toolkit. Without a toolkit, the output is for all that know the GPU and share a version of the IR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Libnvvm {
    /// Without its `sm_`.
    gpu: Option<&'static str>,
    cuda: Option<Cuda>,
}

impl Libnvvm {
    /// For such as `sm_90` or `compute_90`, and `12.9`. The error is a message.
    pub fn new(arch: Option<&str>, cuda: Option<&str>) -> Result<Libnvvm, String> {
        let toolkit = cuda.map(nearest_toolkit).transpose()?;
        let wanted = arch.map(|arch| arch.strip_prefix("sm_").or(arch.strip_prefix("compute_")).unwrap_or(arch));
        let mut gpus: Vec<&str> = match toolkit {
            Some(toolkit) => toolkit.gpus().collect(),
            None => Toolkit::all().flat_map(Toolkit::gpus).collect(),
        };
        let gpu = gpus.iter().copied().find(|&gpu| gpu == wanted.unwrap_or(DEFAULT_GPU));
        if gpu.is_none() {
            gpus.sort_by_key(|&gpu| (number_of(gpu), gpu));
            gpus.dedup();
            let of = cuda.map(|cuda| format!(" of CUDA {cuda}")).unwrap_or_default();
            return Err(format!(
                "libNVVM{of} has no GPU {:?}; it has sm_{}",
                arch.unwrap_or_default(),
                gpus.join(", sm_")
            ));
        }
        Ok(Libnvvm { gpu: gpu.filter(|_| arch.is_some()), cuda: toolkit.map(|toolkit| toolkit.cuda) })
    }

    /// The LLVM release that it reads.
    pub(crate) fn release(self) -> Release {
        self.oldest().dialect(self.gpu()).unwrap_or(Release::OLDEST)
    }

    pub(super) fn gpu(self) -> &'static str {
        self.gpu.unwrap_or(DEFAULT_GPU)
    }

    pub(super) fn gpu_number(self) -> u32 {
        number_of(self.gpu())
    }

    /// Whether the GPU is this one, by the number after `sm_`, or a later one.
    pub(super) fn is_since(self, first: u32) -> bool {
        self.gpu_number() >= first
    }

    /// Whether the user has ruled out every toolkit from this one on.
    pub(super) fn is_before(self, first: Cuda) -> bool {
        self.cuda.is_some_and(|cuda| cuda < first)
    }

    /// Otherwise the output may also be compiled for a later GPU than the default.
    pub(super) fn is_gpu_named(self) -> bool {
        self.gpu.is_some()
    }

    fn toolkits(self) -> impl Iterator<Item = Toolkit> {
        let is_meant = move |toolkit: &Toolkit| {
            toolkit.dialect(self.gpu()).is_some() && self.cuda.is_none_or(|cuda| cuda == toolkit.cuda)
        };
        let major = |toolkit: Toolkit| toolkit.ir_version().first().copied();
        let newest = Toolkit::all().filter(is_meant).last().and_then(major);
        Toolkit::all().filter(is_meant).filter(move |&toolkit| major(toolkit) == newest)
    }

    pub(super) fn oldest(self) -> Toolkit {
        self.toolkits().next().expect("`new` has found the GPU, and a test the default")
    }

    pub(super) fn has(self, intrinsic: Intrinsic) -> bool {
        let has = |toolkit: Toolkit| Some(intrinsic.is_in_library(toolkit.cuda, toolkit.dialect(self.gpu())?));
        self.toolkits().all(|toolkit| has(toolkit) == Some(true))
    }

    /// What it would take for `ptxas` to accept an instruction, such as "sm_90", unless it does.
    pub(super) fn missing_for(self, form: Form) -> Option<String> {
        let Some((_, first)) = form.needs().find(|&(gpu, _)| gpu == self.gpu()) else {
            let later = form.needs().find(|&(gpu, _)| number_of(gpu) >= self.gpu_number());
            return Some(format!("a GPU such as sm_{}", later.or(form.needs().last())?.0));
        };
        self.is_before(first).then(|| format!("CUDA {first}"))
    }
}

/// A release between two that are known, or after the last, is taken for the one before it.
fn nearest_toolkit(name: &str) -> Result<Toolkit, String> {
    let is_before = |cuda: Cuda| move |toolkit: &Toolkit| toolkit.cuda.0 == cuda.0 && toolkit.cuda <= cuda;
    Cuda::parse(name).and_then(|cuda| Toolkit::all().filter(is_before(cuda)).last()).ok_or_else(|| {
        let known: Vec<String> = Toolkit::all().map(|toolkit| toolkit.cuda.to_string()).collect();
        format!("{name:?} is no release of CUDA that llconv knows; those are {}", known.join(", "))
    })
}

impl fmt::Display for Libnvvm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("libNVVM")?;
        self.cuda.iter().try_for_each(|cuda| write!(f, " {cuda}"))?;
        self.gpu.iter().try_for_each(|gpu| write!(f, " for sm_{gpu}"))
    }
}

#[cfg(test)]
mod tests {
    use super::Libnvvm;

    #[test]
    fn the_gpu_and_the_toolkit_pick_the_dialect() {
        let release = |arch, cuda| Libnvvm::new(arch, cuda).unwrap().release().name();
        assert_eq!(Libnvvm::default().release().name(), "7");
        assert_eq!(release(Some("sm_90a"), Some("13.5")), "7");
        assert_eq!(release(Some("sm_35"), None), "7");
        assert_eq!(release(Some("compute_100"), None), "18");
        assert_eq!(release(Some("sm_100"), Some("12.9.1")), "18");
        assert_eq!(release(Some("sm_120"), Some("13.5")), "22");
        assert_eq!(release(Some("sm_120"), Some("13.9")), "22");
    }

    #[test]
    fn what_no_library_knows_is_named() {
        let message = |arch, cuda| Libnvvm::new(arch, cuda).unwrap_err();
        assert!(message(Some("sm_100"), Some("12.7")).starts_with("libNVVM of CUDA 12.7 has no GPU \"sm_100\""));
        assert!(message(Some("gfx90a"), None).contains("sm_75, sm_80"));
        assert!(message(None, Some("11.2")).contains("11.8, 12.0"));
        assert!(message(None, Some("")).contains("no release of CUDA"));
    }
}
