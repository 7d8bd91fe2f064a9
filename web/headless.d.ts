// scripts/web writes headless.js, which is crabbot.js without the imports that need a document.
export function initSync(options: { module: WebAssembly.Module }): unknown;
