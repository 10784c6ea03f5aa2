//! The little of Lua 5.1's C interface that is needed, behind safe functions. `build.rs` gives its names their prefix.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{c_char, c_int, c_void};

use engine::base::limits::LUA_MEMORY_BYTES;

type Raw = *mut c_void;
type Allocate = unsafe extern "C" fn(*mut c_void, *mut c_void, usize, usize) -> *mut c_void;

unsafe extern "C" {
    fn v51_lua_newstate(allocate: Allocate, data: *mut c_void) -> Raw;
    fn v51_lua_close(state: Raw);
    fn v51_luaL_openlibs(state: Raw);
    fn v51_luaL_loadbuffer(state: Raw, code: *const u8, size: usize, name: *const c_char) -> c_int;
    fn v51_lua_pcall(state: Raw, arguments: c_int, results: c_int, handler: c_int) -> c_int;
    fn v51_lua_settop(state: Raw, top: c_int);
    fn v51_lua_pushvalue(state: Raw, index: c_int);
    fn v51_lua_pushnumber(state: Raw, number: f64);
    fn v51_lua_pushlstring(state: Raw, bytes: *const u8, size: usize);
    fn v51_lua_pushcclosure(state: Raw, function: unsafe extern "C" fn(Raw) -> c_int, upvalues: c_int);
    fn v51_lua_type(state: Raw, index: c_int) -> c_int;
    fn v51_lua_tonumber(state: Raw, index: c_int) -> f64;
    fn v51_lua_tolstring(state: Raw, index: c_int, size: *mut usize) -> *const u8;
    fn v51_lua_getallocf(state: Raw, data: *mut *mut c_void) -> Option<Allocate>;
    fn realloc(block: *mut c_void, size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

const TYPE_STRING: c_int = 4;
const MEMORY_ERROR: c_int = 4;

/// What Lua asks of the host: a request, its first argument as text, and its first two as numbers.
pub(super) type Host = Box<dyn Fn(&[u8], &[u8], [f64; 2]) -> f64>;

struct Shared {
    used: Cell<usize>,
    /// Only inside a protected call, since Lua ends the process on an error outside one.
    is_limited: Cell<bool>,
    host: Host,
}

pub(super) enum Failure {
    OutOfMemory,
    Message(String),
}

pub(super) struct State {
    raw: Raw,
    /// Lua holds its address, so it is freed only after Lua is closed.
    shared: *mut Shared,
}

unsafe extern "C" fn allocate(data: *mut c_void, block: *mut c_void, old: usize, new: usize) -> *mut c_void {
    // SAFETY: `data` is the state's `Shared`, and `block` is null or came from `realloc`.
    unsafe {
        let shared = &*data.cast::<Shared>();
        let used = (shared.used.get() - old).saturating_add(new);
        if new > old && used > LUA_MEMORY_BYTES && shared.is_limited.get() {
            return std::ptr::null_mut();
        }
        let moved = if new == 0 {
            free(block);
            std::ptr::null_mut()
        } else {
            realloc(block, new)
        };
        if new == 0 || !moved.is_null() {
            shared.used.set(used);
        }
        moved
    }
}

/// Empty for what is no string, since converting that could raise an error. Valid while the value is on the stack.
unsafe fn bytes_at<'a>(state: Raw, index: c_int) -> &'a [u8] {
    let mut size = 0;
    // SAFETY: Lua gives the address and size of a string that it keeps.
    unsafe {
        if v51_lua_type(state, index) != TYPE_STRING {
            return &[];
        }
        let start = v51_lua_tolstring(state, index, &mut size);
        std::slice::from_raw_parts(start, size)
    }
}

unsafe extern "C" fn call_host(state: Raw) -> c_int {
    let mut data = std::ptr::null_mut();
    // SAFETY: none of these allocates or raises an error, so Lua never jumps across this frame.
    unsafe {
        v51_lua_getallocf(state, &mut data);
        let numbers = [v51_lua_tonumber(state, 2), v51_lua_tonumber(state, 3)];
        v51_lua_pushnumber(
            state,
            ((*data.cast::<Shared>()).host)(bytes_at(state, 1), bytes_at(state, 2), numbers),
        );
    }
    1
}

impl State {
    pub fn new(host: Host) -> Result<Self, Failure> {
        let shared =
            Box::into_raw(Box::new(Shared { used: Cell::new(0), is_limited: Cell::new(false), host }));
        // SAFETY: `shared` outlives the state.
        let raw = unsafe { v51_lua_newstate(allocate, shared.cast()) };
        if raw.is_null() { Err(Failure::OutOfMemory) } else { Ok(Self { raw, shared }) }
    }

    /// For work that catches its own errors and returns their status.
    fn protected(&mut self, work: impl FnOnce(Raw) -> c_int) -> Result<(), Failure> {
        // SAFETY: `shared` is alive, and after an error its message is on top of the stack.
        unsafe {
            (*self.shared).is_limited.set(true);
            let status = work(self.raw);
            (*self.shared).is_limited.set(false);
            match status {
                0 => Ok(()),
                MEMORY_ERROR => Err(Failure::OutOfMemory),
                _ => Err(Failure::Message(String::from_utf8_lossy(bytes_at(self.raw, -1)).into_owned())),
            }
        }
    }

    /// Runs the driver, giving it the host. The function that it returns stays at the bottom of the stack, for `call`.
    pub fn start(&mut self, driver: &'static str) -> Result<(), Failure> {
        // SAFETY: a fresh state has room on its stack for these.
        unsafe {
            v51_luaL_openlibs(self.raw);
            v51_lua_settop(self.raw, 0);
            self.protected(|raw| {
                v51_luaL_loadbuffer(raw, driver.as_ptr(), driver.len(), c"=sandbox".as_ptr())
            })?;
            v51_lua_pushcclosure(self.raw, call_host, 0);
            self.protected(|raw| v51_lua_pcall(raw, 1, 1, 0))
        }
    }

    /// Calls the function that `start` left.
    pub fn call(&mut self, arguments: [&[u8]; 3]) -> Result<String, Failure> {
        // SAFETY: the stack holds five values at most, and Lua copies each text.
        unsafe {
            v51_lua_settop(self.raw, 1);
            v51_lua_pushvalue(self.raw, 1);
            for text in arguments {
                v51_lua_pushlstring(self.raw, text.as_ptr(), text.len());
            }
            self.protected(|raw| v51_lua_pcall(raw, 3, 1, 0))?;
            Ok(String::from_utf8_lossy(bytes_at(self.raw, -1)).into_owned())
        }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        // SAFETY: neither is used again.
        unsafe {
            v51_lua_close(self.raw);
            drop(Box::from_raw(self.shared));
        }
    }
}
