// The one serial port that the user has chosen. The program cannot wait, so its orders are queued.

import { offer, work } from "./program.js";

/** @type {SerialPort | undefined} */
let chosen;
/** @type {"closed" | "opening" | "open"} */
let state = "closed";
/** @type {Uint8Array[]} */
let arrived = [];
/** Each order to open or close outdates those before it. */
let latestOrder = 0;
let orders = Promise.resolve();
/** @type {{port: SerialPort, reading: Promise<void>} | undefined} */
let held;
/** @type {ReadableStreamDefaultReader<Uint8Array> | undefined} */
let reader;

export function hasSerial() {
  return navigator.serial !== undefined;
}

/** @param {SerialPort} port */
function nameOf(port) {
  const { usbVendorId, usbProductId } = port.getInfo();
  const ids = [usbVendorId, usbProductId].map((id) => id?.toString(16).padStart(4, "0"));
  return usbVendorId === undefined ? "Serial port" : `USB ${ids.join(":")}`;
}

export function portName() {
  return chosen && nameOf(chosen);
}

export function portState() {
  return state;
}

/**
 * A board that is plugged in again comes back as a new port.
 * @param {Event} event
 */
function noticeReturn(event) {
  const port = /** @type {SerialPort} */ (event.target);
  if (state !== "open" && nameOf(port) === portName()) {
    chosen = port;
  }
}

export async function choosePort() {
  try {
    chosen = await navigator.serial.requestPort();
  } catch (error) {
    const wasCancelled = error instanceof DOMException && error.name === "NotFoundError";
    return wasCancelled || offer("refusal", `The browser gave no port (${error}). Allow this site to use serial ports.`);
  }
  navigator.serial.onconnect = noticeReturn;
  offer("port", nameOf(chosen));
}

/**
 * Noise, as at a wrong baud rate, ends a stream and the port offers a new one. Once unplugged it offers none.
 * @param {SerialPort} port
 * @param {number} order
 */
async function read(port, order) {
  for (let stream; order === latestOrder && port.readable && port.readable !== stream; ) {
    stream = port.readable;
    reader = stream.getReader();
    for (let piece; (piece = await reader.read().catch(() => undefined))?.value; ) {
      if (order === latestOrder) {
        arrived.push(piece.value);
        // Timers all but stop in a hidden tab.
        work();
      }
    }
    reader.releaseLock();
  }
  state = order === latestOrder ? "closed" : state;
}

/** A port that has been unplugged refuses each of these, and is closed all the same. */
async function letGo() {
  await reader?.cancel().catch(() => {});
  await held?.reading;
  await held?.port.close().catch(() => {});
  held = reader = undefined;
}

/** @param {() => Promise<void>} order */
function enqueue(order) {
  orders = orders.then(order).catch((error) => offer("refusal", `The serial port failed (${error}).`));
}

export function closePort() {
  [state, arrived] = ["closed", []];
  latestOrder += 1;
  enqueue(letGo);
}

/**
 * @param {number} baudRate
 * @param {boolean} complains
 */
export function openPort(baudRate, complains) {
  closePort();
  const [port, order] = [chosen, latestOrder];
  state = "opening";
  enqueue(async () => {
    if (!port || order !== latestOrder) {
      return;
    }
    try {
      await port.open({ baudRate, bufferSize: 1 << 16 });
    } catch {
      state = order === latestOrder ? "closed" : state;
      if (complains) {
        offer("refusal", `${nameOf(port)} will not open. Close any serial monitor that has it, and the twin will carry on.`);
      }
      return;
    }
    // In this order, for the reason that src/host/port/serial.rs gives. Some ports have neither line.
    await port.setSignals({ requestToSend: true }).catch(() => {});
    await port.setSignals({ dataTerminalReady: true }).catch(() => {});
    state = order === latestOrder ? "open" : state;
    held = { port, reading: read(port, order) };
  });
}

export function readPort() {
  const bytes = new Uint8Array(arrived.reduce((length, piece) => length + piece.length, 0));
  arrived.splice(0).reduce((start, piece) => (bytes.set(piece, start), start + piece.length), 0);
  return bytes;
}

/** @param {Uint8Array} bytes A view of the program's memory, good only during this call. */
export function writePort(bytes) {
  const copy = bytes.slice();
  enqueue(async () => {
    const writer = held?.port.writable?.getWriter();
    await writer?.write(copy).finally(() => writer.releaseLock());
  });
}
