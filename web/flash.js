// The only files that MicroPython sees: a tree in memory, behind the system calls that Emscripten's C library makes.

/** @typedef {{ bytes: Uint8Array, size: number }} Content */
/** @typedef {{ content?: Content, names: string[], position: number, flags: number }} Opened */

// A program sees these as they are, so they are the board's numbers and not Emscripten's.
const [ENOENT, EBADF, EEXIST, ENOTDIR, EISDIR, EINVAL, ENOSPC, ENOTEMPTY] = [2, 9, 17, 20, 21, 22, 28, 39];
const [O_ACCMODE, O_RDONLY, O_WRONLY, O_CREAT, O_TRUNC, O_APPEND] = [3, 0, 1, 0o100, 0o1000, 0o2000];
const [S_IFDIR, S_IFREG, DT_DIR, DT_REG, AT_REMOVEDIR] = [0o40755, 0o100644, 4, 8, 0x200];
const [STAT_BYTES, DIRENT_BYTES] = [96, 280];
const MOST_FILE_BYTES = 16 << 20;
/** Those below are the interpreter's pipes. */
export const FIRST_FILE = 4;
/** Where the program starts. */
export const HOME = "/flash";

export class Flash {
  /**
   * By whole paths. A folder has no content.
   * @type {Map<string, Content | undefined>}
   */
  #tree = new Map([["", undefined]]);
  /** @type {Map<number, Opened>} */
  #opened = new Map();
  #lastOpened = FIRST_FILE - 1;

  /**
   * @param {string} path
   * @param {Uint8Array} bytes
   */
  put(path, bytes) {
    this.#tree.set(path, { bytes: bytes.slice(), size: bytes.length });
    for (let folder = folderOf(path); folder; folder = folderOf(folder)) {
      this.#tree.set(folder, undefined);
    }
  }

  /**
   * Gives the count, or an error's number below zero.
   * @param {number} file
   * @param {Uint8Array} into
   */
  read(file, into) {
    const opened = this.#opened.get(file);
    if (!opened?.content || (opened.flags & O_ACCMODE) === O_WRONLY) {
      return -EBADF;
    }
    const { content, position } = opened;
    const part = content.bytes.subarray(position, Math.min(content.size, position + into.length));
    into.set(part);
    opened.position += part.length;
    return part.length;
  }

  /**
   * @param {number} file
   * @param {Uint8Array} bytes
   */
  write(file, bytes) {
    const opened = this.#opened.get(file);
    if (!opened?.content || (opened.flags & O_ACCMODE) === O_RDONLY) {
      return -EBADF;
    }
    const { content } = opened;
    const start = opened.flags & O_APPEND ? content.size : opened.position;
    const end = start + bytes.length;
    if (end > MOST_FILE_BYTES) {
      return -ENOSPC;
    }
    if (end > content.bytes.length) {
      const larger = new Uint8Array(2 * end);
      larger.set(content.bytes);
      content.bytes = larger;
    }
    content.bytes.set(bytes, start);
    [content.size, opened.position] = [Math.max(content.size, end), end];
    return bytes.length;
  }

  /**
   * The other calls, by their names in the interpreter's imports.
   * @param {() => ArrayBuffer} memory
   */
  calls(memory) {
    const view = () => new DataView(memory());
    /** @param {number} address */
    const pathAt = (address) => {
      const rest = new Uint8Array(memory(), address);
      return resolve(new TextDecoder().decode(rest.subarray(0, rest.indexOf(0))));
    };
    /** @type {Record<string, (...words: number[]) => number>} */
    const calls = {
      __syscall_openat: (_, path, flags) => this.#open(pathAt(path), flags),
      __syscall_mkdirat: (_, path) => this.#make(pathAt(path), undefined),
      __syscall_rmdir: (path) => this.#remove(pathAt(path), true),
      __syscall_unlinkat: (_, path, flags) => this.#remove(pathAt(path), flags === AT_REMOVEDIR),
      __syscall_renameat: (_, from, __, to) => this.#rename(pathAt(from), pathAt(to)),
      __syscall_stat64: (path, out) => {
        const content = this.#tree.get(pathAt(path));
        new Uint8Array(memory(), out, STAT_BYTES).fill(0);
        view().setUint32(out + 4, content ? S_IFREG : S_IFDIR, true);
        view().setUint32(out + 24, content?.size ?? 0, true);
        return this.#tree.has(pathAt(path)) ? 0 : -ENOENT;
      },
      __syscall_getdents64: (file, out) => {
        const path = this.#opened.get(file)?.names.shift();
        if (path === undefined) {
          return 0;
        }
        const entry = new Uint8Array(memory(), out, DIRENT_BYTES).fill(0);
        view().setUint16(out + 16, DIRENT_BYTES, true);
        entry[18] = this.#tree.get(path) ? DT_REG : DT_DIR;
        new TextEncoder().encodeInto(path.slice(folderOf(path).length + 1), entry.subarray(19, 19 + 255));
        return DIRENT_BYTES;
      },
      fd_sync: () => 0,
      fd_close: (file) => (this.#opened.delete(file) ? 0 : EBADF),
      fd_seek: (file, offset, whence, out) => {
        const opened = this.#opened.get(file);
        const position = [0, opened?.position ?? 0, opened?.content?.size ?? 0][whence] + Number(offset);
        if (!opened || !(position >= 0)) {
          return EINVAL;
        }
        view().setBigInt64(out, BigInt((opened.position = position)), true);
        return 0;
      },
    };
    return calls;
  }

  /** @param {string} folder */
  #under(folder) {
    return [...this.#tree.keys()].filter((path) => path.startsWith(`${folder}/`));
  }

  /** @param {string} path */
  #isFolder(path) {
    return this.#tree.has(path) && !this.#tree.get(path);
  }

  /**
   * @param {string} path
   * @param {Content | undefined} content
   */
  #make(path, content) {
    if (this.#tree.has(path) || !this.#isFolder(folderOf(path))) {
      return this.#tree.has(path) ? -EEXIST : -ENOENT;
    }
    this.#tree.set(path, content);
    return 0;
  }

  /**
   * @param {string} path
   * @param {number} flags
   */
  #open(path, flags) {
    if (!this.#tree.has(path) && (!(flags & O_CREAT) || this.#make(path, { bytes: new Uint8Array(), size: 0 }))) {
      return -ENOENT;
    }
    const content = this.#tree.get(path);
    if (content && flags & O_TRUNC) {
      Object.assign(content, { bytes: new Uint8Array(), size: 0 });
    }
    const names = content ? [] : this.#under(path).filter((inner) => folderOf(inner) === path);
    this.#opened.set(++this.#lastOpened, { content, names, flags, position: flags & O_APPEND ? (content?.size ?? 0) : 0 });
    return this.#lastOpened;
  }

  /**
   * @param {string} path
   * @param {boolean} isFolder
   */
  #remove(path, isFolder) {
    if (!this.#tree.has(path)) {
      return -ENOENT;
    } else if (this.#isFolder(path) !== isFolder) {
      return isFolder ? -ENOTDIR : -EISDIR;
    } else if (this.#under(path).length > 0) {
      return -ENOTEMPTY;
    }
    this.#tree.delete(path);
    return 0;
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  #rename(from, to) {
    if (!this.#tree.has(from) || !this.#isFolder(folderOf(to))) {
      return -ENOENT;
    } else if (from === to || to.startsWith(`${from}/`)) {
      return from === to ? 0 : -EINVAL;
    }
    const refusal = this.#tree.has(to) ? this.#remove(to, this.#isFolder(from)) : 0;
    for (const path of refusal ? [] : [from, ...this.#under(from)]) {
      this.#tree.set(to + path.slice(from.length), this.#tree.get(path));
      this.#tree.delete(path);
    }
    return refusal;
  }
}

/** @param {string} path */
function folderOf(path) {
  return path.slice(0, path.lastIndexOf("/"));
}

/** @param {string} path */
function resolve(path) {
  let whole = path.startsWith("/") ? "" : HOME;
  for (const part of path.split("/").filter((part) => part && part !== ".")) {
    whole = part === ".." ? folderOf(whole) : `${whole}/${part}`;
  }
  return whole;
}
