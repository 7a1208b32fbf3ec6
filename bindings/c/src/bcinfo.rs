//! What libbcinfo's classes call. No library exports these functions.

use std::any::Any;
use std::borrow::Cow;
use std::ffi::{c_char, c_void};
use std::ptr::null;

use llconv::android::{self, Precision, Script};
use llconv::{Error, LazyModule, Wrapper};

use crate::boundary::{bytes, c_string, guarded};

/// Keeps what the pointers of an answer point to.
#[derive(Default)]
pub struct bcinfo_engine_storage(Vec<Box<dyn Any>>);

impl bcinfo_engine_storage {
    /// Null for none, as Android has it.
    fn list<T: 'static>(&mut self, items: Vec<T>) -> *const T {
        let start = if items.is_empty() { null() } else { items.as_ptr() };
        self.0.push(Box::new(items));
        start
    }

    fn string(&mut self, bytes: &[u8]) -> *const c_char {
        self.list(c_string(bytes).into_bytes_with_nul()).cast()
    }

    fn optional(&mut self, bytes: &Option<Vec<u8>>) -> *const c_char {
        bytes.as_ref().map_or(null(), |bytes| self.string(bytes))
    }

    fn strings<'s>(&mut self, strings: impl IntoIterator<Item = &'s Vec<u8>>) -> *const *const c_char {
        let pointers = strings.into_iter().map(|string| self.string(string)).collect();
        self.list(pointers)
    }
}

#[repr(C)]
pub struct bcinfo_engine_header {
    is_bitcode: bool,
    is_wrapped: bool,
    header_version: u32,
    target_api: u32,
    compiler_version: u32,
    optimization_level: u32,
}

#[repr(C)]
pub struct bcinfo_engine_reduce {
    name: *const c_char,
    initializer: *const c_char,
    accumulator: *const c_char,
    combiner: *const c_char,
    out_converter: *const c_char,
    halter: *const c_char,
    signature: u32,
    input_count: u32,
    accumulator_size: u32,
}

#[repr(C)]
pub struct bcinfo_engine_script {
    variable_count: usize,
    variables: *const *const c_char,
    function_count: usize,
    functions: *const *const c_char,
    kernel_count: usize,
    kernel_names: *const *const c_char,
    kernel_signatures: *const u32,
    kernel_input_counts: *const u32,
    reduce_count: usize,
    reduces: *const bcinfo_engine_reduce,
    pragma_count: usize,
    pragma_keys: *const *const c_char,
    pragma_values: *const *const c_char,
    object_slot_count: usize,
    object_slots: *const u32,
    build_checksum: *const c_char,
    is_relaxed: bool,
    is_threadable: bool,
    has_debug_info: bool,
}

/// All but `storage` may be null.
#[repr(C)]
pub struct bcinfo_engine_answer {
    storage: *mut bcinfo_engine_storage,
    error: *const c_char,
    bitcode: *const c_char,
    bitcode_size: usize,
    script: *const bcinfo_engine_script,
}

fn answer(
    work: impl FnOnce(&mut bcinfo_engine_storage, &mut bcinfo_engine_answer) -> Result<(), Error>,
) -> bcinfo_engine_answer {
    let mut storage = bcinfo_engine_storage::default();
    let mut answer = bcinfo_engine_answer {
        storage: std::ptr::null_mut(),
        error: null(),
        bitcode: null(),
        bitcode_size: 0,
        script: null(),
    };
    if let Err(error) = guarded(|| work(&mut storage, &mut answer)) {
        answer.error = storage.string(error.to_string().as_bytes());
    }
    bcinfo_engine_answer { storage: Box::into_raw(Box::new(storage)), ..answer }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bcinfo_engine_read_header(data: *const c_void, size: usize) -> bcinfo_engine_header {
    // SAFETY: The data has that size.
    let split = guarded(|| Wrapper::split(unsafe { bytes(data, size) }));
    let (is_bitcode, wrapper) = (split.is_ok(), split.ok().and_then(|(wrapper, _)| wrapper));
    let (is_wrapped, wrapper) = (wrapper.is_some(), wrapper.unwrap_or(Wrapper::android(0)));
    bcinfo_engine_header {
        is_bitcode,
        is_wrapped,
        header_version: wrapper.header_version().unwrap_or(0),
        target_api: wrapper.target_api().unwrap_or(0),
        compiler_version: wrapper.compiler_version(),
        optimization_level: wrapper.optimization_level(),
    }
}

/// The answer's bitcode is `data` itself if that needs no translating.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bcinfo_engine_translate(data: *const c_void, size: usize, api: u32) -> bcinfo_engine_answer {
    answer(|storage, answer| {
        // SAFETY: The data has that size.
        let bitcode = android::translate(unsafe { bytes(data, size) }, api)?.bitcode;
        answer.bitcode_size = bitcode.len();
        answer.bitcode = match bitcode {
            Cow::Borrowed(input) => input.as_ptr().cast(),
            Cow::Owned(translated) => storage.list(translated).cast(),
        };
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bcinfo_engine_extract(data: *const c_void, size: usize) -> bcinfo_engine_answer {
    answer(|storage, answer| {
        // SAFETY: The data has that size.
        let module = LazyModule::open(unsafe { bytes(data, size) })?.finish()?;
        let script = for_c(&module.contents().render_script_as_bytes()?, module.contents().has_debug_info(), storage);
        answer.script = storage.list(vec![script]);
        Ok(())
    })
}

fn for_c(script: &Script<Vec<u8>>, has_debug_info: bool, storage: &mut bcinfo_engine_storage) -> bcinfo_engine_script {
    let reduce = |kernel: &android::Reduce<Vec<u8>>| bcinfo_engine_reduce {
        name: storage.string(&kernel.name),
        initializer: storage.optional(&kernel.initializer),
        accumulator: storage.string(&kernel.accumulator),
        combiner: storage.optional(&kernel.combiner),
        out_converter: storage.optional(&kernel.out_converter),
        halter: storage.optional(&kernel.halter),
        signature: kernel.signature,
        input_count: kernel.input_count,
        accumulator_size: kernel.accumulator_size,
    };
    let reduces = script.reduce.iter().map(reduce).collect();
    bcinfo_engine_script {
        variable_count: script.variables.len(),
        variables: storage.strings(&script.variables),
        function_count: script.functions.len(),
        functions: storage.strings(&script.functions),
        kernel_count: script.for_each.len(),
        kernel_names: storage.strings(script.for_each.iter().map(|kernel| &kernel.name)),
        kernel_signatures: storage.list(script.for_each.iter().map(|kernel| kernel.signature).collect()),
        kernel_input_counts: storage.list(script.for_each.iter().map(|kernel| kernel.input_count).collect()),
        reduce_count: script.reduce.len(),
        reduces: storage.list(reduces),
        pragma_count: script.pragmas.len(),
        pragma_keys: storage.strings(script.pragmas.iter().map(|(key, _)| key)),
        pragma_values: storage.strings(script.pragmas.iter().map(|(_, value)| value)),
        object_slot_count: script.object_slots.len(),
        object_slots: storage.list(script.object_slots.clone()),
        build_checksum: storage.optional(&script.build_checksum),
        is_relaxed: script.precision != Precision::Full,
        is_threadable: script.is_threadable,
        has_debug_info,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn bcinfo_engine_free(storage: Option<Box<bcinfo_engine_storage>>) {
    drop(storage);
}
