// All that src/host/web/script.rs imports.

export { address, follow, fragment, watchHistory } from "./address.js";
export { copy } from "./clipboard.js";
export { dismissCrew, startCrew, takeNews, workerCount } from "./crew.js";
export { refuseLink, reveal } from "./curtain.js";
export { edit, endFrame } from "./editor.js";
export { chooseFile, chooseFolder, download, guardUntilDownloaded, leaveMemo, memo, store, stored, storedKeys } from "./files.js";
export { drawsInSoftware, hasThePointer, isHandheld } from "./page.js";
export { setWaker, setWork, watchOffers, workIn } from "./program.js";
export { choosePort, closePort, hasSerial, openPort, portName, portState, readPort, writePort } from "./serial.js";
export { playSamples, samplesWanted } from "./sound.js";
