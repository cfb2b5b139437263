/** Whether `path` is `folder` or lies inside it. Both must be absolute and normalised. No link is followed. */
export const isInFolder = (path: string, folder: string) =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
