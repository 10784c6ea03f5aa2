//! The little of Lua 5.1's C interface that is needed, behind safe functions. `build.rs` gives its names their prefix.

#![allow(unsafe_code)]

use engine::base::limits::MAX_LUA_MEMORY_BYTES;
use std::cell::Cell;
use std::ffi::{c_char, c_int, c_void};

/// A pointer to a `lua_State`.
type RawState = *mut c_void;
type Allocate = unsafe extern "C" fn(*mut c_void, *mut c_void, usize, usize) -> *mut c_void;

unsafe extern "C" {
    fn v51_lua_newstate(allocate: Allocate, data: *mut c_void) -> RawState;
    fn v51_lua_close(state: RawState);
    fn v51_luaL_openlibs(state: RawState);
    fn v51_luaL_loadbuffer(state: RawState, code: *const u8, size: usize, name: *const c_char) -> c_int;
    fn v51_lua_pcall(state: RawState, arguments: c_int, results: c_int, handler: c_int) -> c_int;
    fn v51_lua_settop(state: RawState, top: c_int);
    fn v51_lua_pushvalue(state: RawState, index: c_int);
    fn v51_lua_pushnumber(state: RawState, number: f64);
    fn v51_lua_pushlstring(state: RawState, bytes: *const u8, size: usize);
    fn v51_lua_pushcclosure(
        state: RawState,
        function: unsafe extern "C" fn(RawState) -> c_int,
        upvalues: c_int,
    );
    fn v51_lua_type(state: RawState, index: c_int) -> c_int;
    fn v51_lua_tonumber(state: RawState, index: c_int) -> f64;
    fn v51_lua_tolstring(state: RawState, index: c_int, size: *mut usize) -> *const u8;
    fn v51_lua_getallocf(state: RawState, data: *mut *mut c_void) -> Option<Allocate>;
    fn realloc(block: *mut c_void, size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

// These have the values of the same names in `lua.h`.
const LUA_TSTRING: c_int = 4;
const LUA_ERRMEM: c_int = 4;

const STATUS_OK: c_int = 0;
const TOP_OF_STACK: c_int = -1;
/// Where on the stack the function that the driver returned is kept.
const DRIVER_FUNCTION: c_int = 1;
const NO_ERROR_HANDLER: c_int = 0;

/// A call of `host(name, first, second)` in Lua.
pub(super) struct HostRequest<'a> {
    pub name: &'a [u8],
    /// The first argument after the name, if it is a text.
    pub text: &'a [u8],
    pub first_number: f64,
    pub second_number: f64,
}

/// The Rust function that Lua can call.
pub(super) type Host = Box<dyn Fn(HostRequest) -> f64>;

/// What the callbacks need. Lua carries a pointer to it as its allocator's data.
struct HostData {
    used_bytes: Cell<usize>,
    /// The limit on memory applies only inside a protected call, since Lua ends the process on an error outside one.
    is_limited: Cell<bool>,
    host: Host,
}

pub(super) enum Failure {
    OutOfMemory,
    Message(String),
}

/// One Lua interpreter.
pub(super) struct State {
    raw: RawState,
    /// Lua holds this address, so it is freed only after Lua is closed.
    host_data: *mut HostData,
}

/// Lua makes, resizes and frees all its memory through this. A new size of 0 frees the block.
unsafe extern "C" fn allocate(
    data: *mut c_void,
    block: *mut c_void,
    old_size: usize,
    new_size: usize,
) -> *mut c_void {
    // SAFETY: `data` is the state's `HostData`, and `block` is null or came from `realloc`.
    unsafe {
        let host_data = &*data.cast::<HostData>();
        let used = (host_data.used_bytes.get() - old_size).saturating_add(new_size);
        if new_size > old_size && used > MAX_LUA_MEMORY_BYTES && host_data.is_limited.get() {
            return std::ptr::null_mut();
        }
        let moved = if new_size == 0 {
            free(block);
            std::ptr::null_mut()
        } else {
            realloc(block, new_size)
        };
        if new_size == 0 || !moved.is_null() {
            host_data.used_bytes.set(used);
        }
        moved
    }
}

/// The string at this index of the stack, which is valid only while it stays there. Any other value gives no bytes,
/// since converting it could raise an error.
unsafe fn bytes_at<'a>(state: RawState, index: c_int) -> &'a [u8] {
    let mut size = 0;
    // SAFETY: Lua gives the address and size of a string that it keeps.
    unsafe {
        if v51_lua_type(state, index) != LUA_TSTRING {
            return &[];
        }
        let start = v51_lua_tolstring(state, index, &mut size);
        std::slice::from_raw_parts(start, size)
    }
}

/// Lua calls this as `host`. It returns the number of its results.
unsafe extern "C" fn call_host(state: RawState) -> c_int {
    let mut data = std::ptr::null_mut();
    // SAFETY: none of these allocates or raises an error, so Lua never jumps across this frame.
    unsafe {
        v51_lua_getallocf(state, &mut data);
        let request = HostRequest {
            name: bytes_at(state, 1),
            text: bytes_at(state, 2),
            first_number: v51_lua_tonumber(state, 2),
            second_number: v51_lua_tonumber(state, 3),
        };
        let host = &(*data.cast::<HostData>()).host;
        v51_lua_pushnumber(state, host(request));
    }
    1
}

impl State {
    pub fn new(host: Host) -> Result<Self, Failure> {
        let host_data = Box::into_raw(Box::new(HostData {
            used_bytes: Cell::new(0),
            is_limited: Cell::new(false),
            host,
        }));
        // SAFETY: `host_data` outlives the state.
        let raw = unsafe { v51_lua_newstate(allocate, host_data.cast()) };
        if raw.is_null() { Err(Failure::OutOfMemory) } else { Ok(Self { raw, host_data }) }
    }

    /// Runs `work` within the limit on memory. It must catch its own errors, as `lua_pcall` does, and return their status.
    fn protected(&mut self, work: impl FnOnce(RawState) -> c_int) -> Result<(), Failure> {
        // SAFETY: `host_data` is alive, and after an error its message is on top of the stack.
        unsafe {
            (*self.host_data).is_limited.set(true);
            let status = work(self.raw);
            (*self.host_data).is_limited.set(false);
            match status {
                STATUS_OK => Ok(()),
                LUA_ERRMEM => Err(Failure::OutOfMemory),
                _ => Err(Failure::Message(
                    String::from_utf8_lossy(bytes_at(self.raw, TOP_OF_STACK)).into_owned(),
                )),
            }
        }
    }

    /// Runs the driver, which is Lua code that takes the host and returns a function. That function is kept for `call`.
    pub fn start(&mut self, driver: &'static str) -> Result<(), Failure> {
        // SAFETY: a fresh state has room on its stack for these.
        unsafe {
            v51_luaL_openlibs(self.raw);
            v51_lua_settop(self.raw, 0);
            self.protected(|raw| {
                v51_luaL_loadbuffer(raw, driver.as_ptr(), driver.len(), c"=sandbox".as_ptr())
            })?;
            v51_lua_pushcclosure(self.raw, call_host, 0);
            self.protected(|raw| v51_lua_pcall(raw, 1, 1, NO_ERROR_HANDLER))
        }
    }

    /// Calls the driver's function with three texts, and returns the text that it gives.
    pub fn call(&mut self, arguments: [&[u8]; 3]) -> Result<String, Failure> {
        // SAFETY: the stack holds five values at most, and Lua copies each text.
        unsafe {
            v51_lua_settop(self.raw, DRIVER_FUNCTION);
            v51_lua_pushvalue(self.raw, DRIVER_FUNCTION);
            for text in arguments {
                v51_lua_pushlstring(self.raw, text.as_ptr(), text.len());
            }
            self.protected(|raw| v51_lua_pcall(raw, arguments.len() as c_int, 1, NO_ERROR_HANDLER))?;
            Ok(String::from_utf8_lossy(bytes_at(self.raw, TOP_OF_STACK)).into_owned())
        }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        // SAFETY: neither is used again.
        unsafe {
            v51_lua_close(self.raw);
            drop(Box::from_raw(self.host_data));
        }
    }
}
