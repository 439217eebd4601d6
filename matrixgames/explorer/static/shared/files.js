// Opening a file, by a button or by dropping it.

import { h } from "./dom.js";
import { button } from "./widgets.js";

const MAX_BYTES = 1_000_000;

/** `take` gets { file, name }, with the file in base 64. `command` is for one that is too large. */
export function readFile(file, command, take, refuse) {
  if (!file) return;
  if (!file.size) return refuse(`the file ${file.name} is empty`);
  if (file.size > MAX_BYTES) {
    return refuse(
      `the page opens files of up to 1 MB; give ${file.name} to the command matrixgames ${command}`,
    );
  }
  const reader = new FileReader();
  reader.onerror = () => refuse(`the file ${file.name} cannot be read`);
  reader.onload = () => take({ file: reader.result.split(",").at(-1), name: file.name });
  reader.readAsDataURL(file);
}

export function fileInput(label, onFile) {
  const onchange = ({ target }) => {
    onFile(target.files[0]);
    target.value = "";
  };
  return [
    button(label, () => document.getElementById("file").click()),
    h("input", { id: "file", type: "file", hidden: true, onchange }),
  ];
}

/** The handlers of an element on which a file may be dropped. */
export function fileDrop(onFile) {
  const ondragover = (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  };
  const ondrop = (event) => {
    ondragover(event);
    onFile(event.dataTransfer.files[0]);
  };
  return { ondragover, ondrop };
}
