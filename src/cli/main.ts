import { pauseWith } from '../core/iteration.js';
import { pause } from './frame/interruption.js';
import { runProgram, type CommandTable } from './frame/program.js';

// Only the command that is asked for is loaded, and the build makes a bundle with each.
const COMMANDS: CommandTable = {
  simulate: ['sense a picture with a simulated camera', () => import('./commands/simulate.js')],
  reconstruct: ['turn readings into a picture', () => import('./commands/reconstruct.js')],
  camera: ['design a camera and save it', () => import('./commands/camera.js')],
  masks: ["export a camera's masks for its hardware", () => import('./commands/masks.js')],
  template: ['learn what a target looks like', () => import('./commands/template.js')],
  track: ['follow targets straight from the readings', () => import('./commands/track.js')],
  train: ['train a classifier on labelled pictures', () => import('./commands/train.js')],
  classify: ['tell what readings show, with no picture', () => import('./commands/classify.js')],
  dictionary: ['learn a tree of masks from pictures', () => import('./commands/dictionary.js')],
  adapt: ['sense a picture adaptively', () => import('./commands/adapt.js')],
  'phase-transition': [
    'map where a sparse solver succeeds',
    () => import('./commands/phase-transition.js'),
  ],
};

pauseWith(pause);
void runProgram(COMMANDS, process.argv.slice(2)).then((status) => {
  process.exitCode ??= status;
});
