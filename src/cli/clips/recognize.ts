// Tells clips from single pictures, without loading what reads them.
import { FEW_CHANNELS } from '../../io/pictures/array-image.js';
import { recognizeFormat } from '../../io/recognize.js';
import { recognizeSaved } from '../../io/saved/container.js';
import { concerning } from '../frame/failure.js';
import { exists, isFolder } from '../frame/files.js';
import type { Task } from '../frame/task.js';

export const VIDEO_EXTENSIONS = [
  '.mp4',
  '.m4v',
  '.mov',
  '.mkv',
  '.webm',
  '.avi',
  '.mpg',
  '.mpeg',
  '.ogv',
  '.wmv',
  '.y4m',
  '.apng',
];

/** These are read but not written. */
const OTHER_VIDEOS = ['.flv', '.ts', '.mts', '.m2ts', '.3gp', '.mxf', '.asf', '.mjpeg', '.h264'];

/** The start of a file as text, in which the formats' headers can be searched. */
async function headOf(path: string, task: Task): Promise<string> {
  return (await task.files.readStart(path, 2 ** 16)).toString('latin1');
}

export async function isAnimatedPng(path: string, task: Task): Promise<boolean> {
  const head = await headOf(path, task);
  return head.startsWith('PNG', 1) && head.split('IDAT')[0].includes('acTL');
}

/** Whether `simulate` was given frames. */
export async function holdsFrames(path: string, task: Task): Promise<boolean> {
  if (
    isFolder(path) ||
    [...VIDEO_EXTENSIONS, ...OTHER_VIDEOS, '.gif'].some((end) => path.toLowerCase().endsWith(end))
  )
    return true;
  if (/\.tiff?$/i.test(path)) {
    const [bytes, { tiffPages }] = [
      await task.files.read(path),
      await import('../../io/pictures/tiff.js'),
    ];
    return recognizeFormat(bytes) === 'tiff' && concerning(path, () => tiffPages(bytes).length > 1);
  }
  if (!/\.(png|npy)$/i.test(path)) return false;
  if (await isAnimatedPng(path, task)) return true;
  const listed = /^\x93NUMPY[^]*?'shape': \(([^)]*)\)/.exec(await headOf(path, task));
  const shape = listed?.[1].match(/\d+/g)?.map(Number) ?? [];
  const long = shape.filter((length) => length > 1);
  return long.length === 4 || (long.length === 3 && Math.min(long[0], long[2]) > FEW_CHANNELS);
}

/** Whether `reconstruct` was given the readings of a video. */
export async function isSavedClip(path: string, task: Task): Promise<boolean> {
  if (!/\.npz$/i.test(path) || !exists(path)) return false;
  const bytes = await task.files.read(path);
  return concerning(path, () => recognizeSaved(bytes) === 'clip');
}
