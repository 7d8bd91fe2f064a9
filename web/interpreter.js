// MicroPython's own WebAssembly build, which scripts/web has made able to pause, so that the simulator can call it a turn at a time.
//
// It is started without its makers' script. All that it can reach is made here: two pipes, and files in memory.
// Its bridge to JavaScript, which `js` and `jsffi` need, is joined to nothing.

import { FIRST_FILE, Flash, HOME } from "./flash.js";

/** @typedef {Record<string, (...words: number[]) => number>} Calls */

const [INPUT, OUTPUT, COLLECTOR] = [0, 1, 3];
const [UNWINDING, REWINDING] = [1, 2];
const [PYTHON_STACK_WORDS, HEAP_BYTES, PAUSE_BYTES] = [16 << 10, 3 << 19, 1 << 18];
const [PAGE_BYTES, MOST_BYTES] = [1 << 16, 64 << 20];
/** Objects in its heap start at multiples of this. */
const BLOCK_BYTES = 16;
/** What C's `longjmp` throws. */
const JUMP = Symbol("jump");

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export class Starved extends Error {}

export class Interpreter {
  #flash = new Flash();
  #memory;
  /** @type {Calls} */
  #call;
  #input = "";
  #output = "";
  /** Goes on from where it paused. */
  #enter = () => 0;
  /** Any call that returns lets it collect garbage. */
  #collect = () => 0;
  /** Where its calls are kept while it is paused. */
  #pause = 0;
  /**
   * For each of those that went through `#invoke`, where its stack stood.
   * @type {number[]}
   */
  #stackMarks = [];
  /** @type {{ address: number, length: number } | undefined} */
  #roots;
  #hasBegun = false;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    /** @type {Calls} */
    const granted = {
      ...this.#flash.calls(() => this.#memory.buffer),
      fd_read: (file, parts, count, out) => this.#read(file, parts, count, out),
      fd_write: (file, parts, count, out) => this.#transfer(parts, count, out, (bytes) => this.#write(file, bytes)),
      emscripten_resize_heap: (bytes) => Number(bytes >>> 0 <= MOST_BYTES && this.#grow(bytes)),
      _emscripten_throw_longjmp: () => {
        throw JUMP;
      },
      // Our modules keep the time and seed the luck.
      mp_js_random_u32: () => 1,
      mp_js_ticks_ms: () => 0,
      mp_js_time_ms: () => 0,
    };
    /** @type {Record<string, Calls>} */
    const imports = {};
    const invoke = this.#invoke.bind(this);
    for (const { module: space, name } of WebAssembly.Module.imports(module)) {
      (imports[space] ??= {})[name] = name.startsWith("invoke_") ? invoke : (granted[name] ?? refuse);
    }
    const { exports } = new WebAssembly.Instance(module, imports);
    this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.table = /** @type {WebAssembly.Table} */ (exports.__indirect_function_table);
    this.#call = /** @type {Calls} */ (exports);
  }

  /**
   * @param {boolean} isOurs One of the board's modules, and not a file on its flash.
   * @param {string} place
   * @param {Uint8Array} bytes
   */
  put(isOurs, place, bytes) {
    this.#flash.put(`${isOurs ? "/board" : HOME}/${place}`, bytes);
  }

  /** @param {string} line */
  send(line) {
    this.#input += `${line}\n`;
  }

  /** Runs it until it has said a line. This throws if it cannot go on. */
  receive() {
    while (!this.#output.includes("\n")) {
      if (this.#hasBegun && !this.#input && !this.#roots) {
        throw new Starved("it waits for a turn that was not given");
      }
      this.#resume();
    }
    const end = this.#output.indexOf("\n");
    const line = this.#output.slice(0, end);
    this.#output = this.#output.slice(end + 1);
    return line;
  }

  #resume() {
    const call = this.#call;
    if (this.#hasBegun) {
      call.asyncify_start_rewind(this.#pause);
    } else {
      this.#begin();
    }
    this.#enter();
    if (call.asyncify_get_state() !== UNWINDING) {
      throw new Error("it ended");
    }
    call.asyncify_stop_unwind();
    if (this.#roots) {
      this.#showRoots(this.#roots);
      this.#collect();
    }
  }

  #begin() {
    const call = this.#call;
    call.emscripten_stack_init();
    call.__wasm_call_ctors();
    call.mp_js_init(PYTHON_STACK_WORDS, HEAP_BYTES);
    call.proxy_c_init();
    this.#pause = call.malloc(PAUSE_BYTES);
    const answer = call.malloc(12);
    const setPath = "import sys; sys.path[:] = ['../board']";
    call.mp_js_do_exec(this.#text(setPath), setPath.length, answer);
    call.mp_js_do_import(this.#text("_in_page"), answer);
    const [kind, module] = new Int32Array(this.#memory.buffer, answer, 2);
    if (kind < 0) {
      throw new Error("its modules did not load");
    }
    // It collects only when no call that it counts is under way, and this is one that it does not count.
    const [running, name] = [this.#text("running"), this.#text("__name__")];
    this.#enter = () => call.proxy_c_to_js_has_attr(module, running);
    this.#collect = () => call.proxy_c_to_js_lookup_attr(module, name, answer);
    this.#hasBegun = true;
  }

  /** @param {string} text */
  #text(text) {
    const bytes = encoder.encode(`${text}\0`);
    const address = this.#call.malloc(bytes.length);
    new Uint8Array(this.#memory.buffer).set(bytes, address);
    return address;
  }

  /**
   * Its collector does not look at the stack, so whatever there may be an object is copied to where it does look.
   * @param {{ address: number, length: number }} roots
   */
  #showRoots({ address, length }) {
    const words = new Uint32Array(this.#memory.buffer);
    const stack = words.subarray(this.#call.emscripten_stack_get_current() / 4, this.#call.emscripten_stack_get_base() / 4);
    const calls = words.subarray(this.#pause / 4 + 2, words[this.#pause / 4] / 4);
    const found = new Set([...stack, ...calls].filter((word) => word % BLOCK_BYTES === 0));
    new Uint32Array(this.#memory.buffer, address, length / 4).fill(0).set([...found]);
  }

  /**
   * A call that may `longjmp`, which is how Python's exceptions travel.
   * @param {number} index
   * @param {number[]} words
   */
  #invoke(index, ...words) {
    const call = this.#call;
    const mark = (call.asyncify_get_state() === REWINDING && this.#stackMarks.pop()) || call.emscripten_stack_get_current();
    try {
      const result = this.table.get(index)(...words);
      if (call.asyncify_get_state() === UNWINDING) {
        this.#stackMarks.push(mark);
      }
      return result;
    } catch (thrown) {
      if (thrown !== JUMP) {
        throw thrown;
      }
      call._emscripten_stack_restore(mark);
      return call.setThrew(1, 0);
    }
  }

  /**
   * @param {number} file
   * @param {number} parts
   * @param {number} count
   * @param {number} out
   */
  #read(file, parts, count, out) {
    const call = this.#call;
    if (call.asyncify_get_state() === REWINDING) {
      call.asyncify_stop_rewind();
      this.#roots = undefined;
    } else if (file === COLLECTOR || (file === INPUT && !this.#input)) {
      const [address, length] = new Uint32Array(this.#memory.buffer, parts, 2);
      this.#roots = file === COLLECTOR ? { address, length } : undefined;
      new Uint32Array(this.#memory.buffer, this.#pause, 2).set([this.#pause + 8, this.#pause + PAUSE_BYTES]);
      call.asyncify_start_unwind(this.#pause);
      return 0;
    }
    return this.#transfer(parts, count, out, (into) => {
      if (file !== INPUT) {
        return file >= FIRST_FILE ? this.#flash.read(file, into) : 0;
      }
      const { read } = encoder.encodeInto(this.#input, into);
      this.#input = this.#input.slice(read);
      return read;
    });
  }

  /**
   * @param {number} file
   * @param {Uint8Array} bytes
   */
  #write(file, bytes) {
    if (file === OUTPUT) {
      this.#output += decoder.decode(bytes);
    }
    return file >= FIRST_FILE ? this.#flash.write(file, bytes) : bytes.length;
  }

  /**
   * Goes through the buffers of a read or a write, and gives an error's number or zero.
   * @param {number} parts
   * @param {number} count
   * @param {number} out
   * @param {(bytes: Uint8Array) => number} move
   */
  #transfer(parts, count, out, move) {
    const words = new Uint32Array(this.#memory.buffer);
    words[out / 4] = 0;
    for (let at = parts / 4; at < parts / 4 + 2 * count; at += 2) {
      const moved = move(new Uint8Array(this.#memory.buffer, words[at], words[at + 1]));
      if (moved < 0) {
        return -moved;
      }
      words[out / 4] += moved;
    }
    return 0;
  }

  /** @param {number} bytes */
  #grow(bytes) {
    return this.#memory.grow(Math.ceil((bytes - this.#memory.buffer.byteLength) / PAGE_BYTES)) >= 0;
  }
}

/** @returns {never} */
function refuse() {
  throw new Error("the program reached for the browser, which it may not");
}
