// wasm-bindgen writes crabbot.js.
export default function start(options: { module_or_path: Response }): Promise<unknown>;
