// One channel of sound, in short buffers that are set end to end.

/** Longer than a slow frame, and short enough for a click to be heard as one. */
const SECONDS_AHEAD = 0.2;

/** @type {AudioContext | undefined} */
let speaker;
let queuedUntil = 0;
let hasBeenTouched = false;

// A browser allows sound only from a click or a key.
for (const gesture of ["pointerup", "touchend", "keydown"]) {
  addEventListener(gesture, () => {
    hasBeenTouched = true;
    void speaker?.resume();
  }, { capture: true });
}

/** @param {number} sampleRate */
export function samplesWanted(sampleRate) {
  if (!hasBeenTouched || document.hidden) {
    return 0;
  }
  speaker ??= new AudioContext({ sampleRate });
  const queued = Math.max(queuedUntil - speaker.currentTime, 0);
  return speaker.state === "running" ? Math.max(Math.floor((SECONDS_AHEAD - queued) * sampleRate), 0) : 0;
}

/** @param {Int16Array} samples */
export function playSamples(samples) {
  if (speaker && samples.length > 0) {
    const buffer = speaker.createBuffer(1, samples.length, speaker.sampleRate);
    buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 32768), 0);
    const source = new AudioBufferSourceNode(speaker, { buffer });
    source.connect(speaker.destination);
    queuedUntil = Math.max(queuedUntil, speaker.currentTime);
    source.start(queuedUntil);
    queuedUntil += buffer.duration;
  }
}
