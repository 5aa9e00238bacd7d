import { meanOfChannels } from '../../imaging/grey.js';
import type { Raster } from '../../index.js';
import type { Task } from '../frame/task.js';
import { readPicture } from './pictures.js';

/** Reads a picture as the mean of its channels, as one detector behind no filter would see it. */
export async function readGrey(path: string, task: Task): Promise<Raster> {
  const { width, height, channels, data } = await readPicture(path, task);
  if (channels === 1) return { width, height, data };
  const warning = 'colour is turned to grey, as the mean of the channels';
  if (!task.warnings.includes(warning)) task.warn(warning);
  return { width, height, data: meanOfChannels('f32', data, channels) };
}
