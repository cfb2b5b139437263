// Gives a task's attachments to the agent. Images go into the prompt if the agent accepts them. Other files are copied
// to a folder, and the prompt lists their paths.
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { newId, sha256 } from '../../../shared/base/ids.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Blobs } from '../../../shared/wire/transfer.ts';
import type { BlobFile } from '../../../shared/wire/values.ts';
import type { Image } from '../agents/agent.ts';
import { freeCopiesOf } from '../base/garbage.ts';
import { Problem } from '../base/problem.ts';
import { workspaceAttachmentsOf } from '../workspaces/attachments.ts';
import { runTexts } from './texts.ts';

interface AttachmentOwner {
  workspace: string;
  session: string;
}

const ATTACHMENT_RETENTION_MS = 7 * 24 * 3600_000;
const IMAGE_TYPES = /^image\/(png|jpeg|gif|webp)$/;
/** Models accept images of up to 5 MB in base64. */
const MAX_IMAGE_BYTES = 3.75e6;

/** A file name that means nothing special to a shell, an option parser or an agent that looks for settings files. */
function safeName(name: string, index: number) {
  const replaceUnsafeChars = (part: string) => part.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '_');
  const extension = extname(name).slice(0, 12);
  const baseName = [...name.slice(0, name.length - extname(name).length)].slice(0, 48).join('');
  return `${index + 1}-${replaceUnsafeChars(baseName)}${replaceUnsafeChars(extension)}`;
}

/** The folder of a session's attachments. The session's agent may read them without a card. */
export const sessionAttachmentsOf = ({ home }: Service, { workspace, session }: AttachmentOwner) =>
  join(workspaceAttachmentsOf(home, workspace), sha256(session).slice(0, 12));

const pathsIn = async (folder: string) => (await readdir(folder).catch(() => [])).map((name) => join(folder, name));

export async function clearOldAttachments({ home, log }: Service) {
  try {
    // Attachments are stored in `<workspace>/<session>` folders. Delete only the session folders, because a workspace's
    // folder may be mounted for a running, contained agent.
    for (const folder of (await Promise.all((await pathsIn(home.inbox)).map(pathsIn))).flat()) {
      if (Date.now() - (await stat(folder)).mtimeMs > ATTACHMENT_RETENTION_MS)
        await rm(folder, { recursive: true, force: true });
    }
  } catch (error) {
    log.warn('old attachments not cleared', { error });
  }
}

/**
 * Prepares a task's attachments for the prompt. Returns the inline images, and a `note` that lists the paths of the
 * other files. The originals stay on the gateway, for a retry.
 */
export async function prepareAttachments(
  service: Service,
  blobs: Blobs,
  owner: AttachmentOwner,
  files: BlobFile[],
  takesImages: boolean,
) {
  const images: Image[] = [];
  const savedFileLines: string[] = [];
  const attachmentFolder = files.length ? join(sessionAttachmentsOf(service, owner), newId()) : '';
  for (const [index, { blob, name, mime }] of files.entries()) {
    const content = await blobs.open(blob);
    if (!content) throw new Problem(runTexts[service.config.language].noAttachment(name));
    if (takesImages && IMAGE_TYPES.test(mime) && content.size <= MAX_IMAGE_BYTES) {
      images.push({ mimeType: mime, data: (await content.bytes()).toString('base64') });
      freeCopiesOf(content.size);
      continue;
    }
    const copyPath = join(attachmentFolder, safeName(name, index));
    await mkdir(attachmentFolder, { recursive: true, mode: 0o700 });
    await writeFile(copyPath, content.pieces, { mode: 0o600 });
    savedFileLines.push(`- ${copyPath}`);
  }
  if (!savedFileLines.length) return { images, note: '' };
  void clearOldAttachments(service);
  return { images, note: ['Files attached to this message:', ...savedFileLines].join('\n') };
}
