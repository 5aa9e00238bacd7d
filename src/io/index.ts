/**
 * The bytes of files to arrays, pictures, captures and models, and back. It needs no file system.
 *
 * @module sparsight/io
 */
export type { Bytes } from './bytes.js';
export { decodeCameraSpec, encodeCameraSpec } from './saved/camera-file.js';
export { decodeCapture, encodeCapture, type Capture } from './saved/capture.js';
export { decodeClip, encodeClip, type Clip } from './saved/clip.js';
export { recognizeSaved, type SavedKind } from './saved/container.js';
export { decodeCsv } from './text/csv.js';
export { encodeCsv } from './text/csv-writer.js';
export {
  decodeArray,
  decodeImage,
  decodeReadings,
  type ArrayOptions,
  type ImageOptions,
  type ReadingsOptions,
} from './decode.js';
export type { ElementType } from './arrays/elements.js';
export { decodeFlo, encodeFlo } from './pictures/flo.js';
export { decodeIdx } from './arrays/idx.js';
export { decodeJpeg } from './pictures/jpeg.js';
export { decodeMat } from './matlab/mat.js';
export { encodeMat } from './matlab/mat-writer.js';
export { decodeMat73 } from './matlab/mat73.js';
export { decodeModel, encodeModel, type Model } from './saved/model.js';
export { decodeMot, encodeMot, type MotRow } from './text/mot.js';
export type { NdArray, TypedNumbers } from './arrays/nd-array.js';
export { decodeNpy, encodeNpy, encodeNpyHeader } from './numpy/npy.js';
export { decodeNpz, encodeNpz, type ArchiveOptions } from './numpy/npz.js';
export type { Range } from './pictures/pixels.js';
export { decodePng } from './pictures/png.js';
export { encodePng, type PngOptions } from './pictures/png-writer.js';
export { recognizeFormat, type FileFormat } from './recognize.js';
export type { TextOptions } from './text/read-table.js';
export { decodeTiff, type TiffOptions } from './pictures/tiff.js';
export { encodeTiff, type TiffWriteOptions } from './pictures/tiff-writer.js';
export { visibleRange } from './pictures/visible-range.js';
