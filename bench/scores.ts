import {
  createCamera,
  psnr,
  reconstruct,
  type CameraOptions,
  type DetectorOptions,
  type Raster,
  type ReconstructOptions,
} from 'sparsight';

export function average(values: ArrayLike<number>): number {
  return Array.from(values).reduce((total, value) => total + value) / values.length;
}

/** PSNR as it is usually published: after clipping to 0-1. */
export function clippedPsnr(image: Raster, scene: Raster): number {
  return psnr(
    { ...image, data: image.data.map((value) => Math.min(1, Math.max(0, value))) },
    scene,
  );
}

/** The mean score of sensing and reconstructing each scene. */
export function meanPsnr(
  scenes: Raster[],
  masks: Omit<CameraOptions, 'width' | 'height'>,
  options: ReconstructOptions = {},
  detector?: DetectorOptions,
): number {
  return average(
    scenes.map((scene) => {
      const camera = createCamera({ width: scene.width, height: scene.height, ...masks });
      return clippedPsnr(
        reconstruct(camera, camera.measure(scene, detector), options).image,
        scene,
      );
    }),
  );
}
