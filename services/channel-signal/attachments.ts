// The files that come with messages. signal-cli downloads every one, whoever sent it, and never deletes any.
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { ChannelError } from '../../shared/channel-kit/failure.ts';
import type { Log } from '../../shared/runtime/log.ts';
import type { Attachment } from '../../shared/wire/channel.ts';
import type { DataMessage, Attachment as Downloaded } from './client/protocol.ts';
import type { SignalTexts } from './texts.ts';

export const MAX_FILE_BYTES = 100 * 2 ** 20;
/** A long message has only its start in the body, and the whole text in an attachment of this type. */
const LONG_TEXT_TYPE = 'text/x-signal-plain';
/** The apps send at most half of this. */
const MAX_LONG_TEXT_BYTES = 128 * 1024;
/** A file is kept for a while, since its message may wait for a card, or be quoted later. */
const KEEP_MS = 7 * 24 * 3_600_000;
const SWEEP_EVERY_MS = 3_600_000;

export type Attachments = ReturnType<typeof openAttachments>;

function describe({ id, contentType, filename, isVoiceNote }: Downloaded): Attachment {
  const mime = contentType?.split(';')[0] || 'application/octet-stream';
  const [kind = 'file', subtype] = mime.split('/');
  // An older signal-cli does not mark voice notes. They are the only audio with no name.
  const voice = isVoiceNote ?? (kind === 'audio' && !filename);
  const name = filename || `${voice ? 'voice' : kind}${extname(id ?? '') || `.${subtype}`}`;
  return { ref: id ?? '', name, mime, voice: voice || undefined };
}

export function openAttachments(dataFolder: string, texts: SignalTexts, log: Log) {
  const folder = join(dataFolder, 'attachments');
  const pathOf = (id: string | null) => join(folder, basename(id ?? '').replace(/^\.*$/, '_'));
  const statOf = (path: string) => statSync(path, { throwIfNoEntry: false });

  function sweep() {
    try {
      for (const path of statOf(folder) ? readdirSync(folder).map(pathOf) : [])
        if (Date.now() - (statOf(path)?.mtimeMs ?? 0) > KEEP_MS) rmSync(path, { force: true });
    } catch (error) {
      log.warn('attachments not cleared', { error });
    }
  }
  setInterval(sweep, SWEEP_EVERY_MS).unref();

  const isLongText = ({ id, contentType }: Downloaded) =>
    contentType === LONG_TEXT_TYPE && (statOf(pathOf(id))?.size ?? Infinity) <= MAX_LONG_TEXT_BYTES;

  return {
    /** A long text that is missing stays among the files, so that its task fails and does not run on half a text. */
    read({ attachments = [] }: DataMessage) {
      const longText = attachments.find(isLongText);
      return {
        files: attachments.filter((attachment) => attachment !== longText).map(describe),
        longText: longText && readFileSync(pathOf(longText.id), 'utf8'),
      };
    },
    /** Deletes the files of a message that nobody will ask for. */
    discard({ attachments = [], previews = [], quote }: DataMessage) {
      const images = [...previews.map(({ image }) => image), ...(quote?.attachments ?? []).map((it) => it.thumbnail)];
      for (const file of [...attachments, ...images])
        for (const suffix of file ? ['', '.preview'] : []) rmSync(pathOf(file?.id ?? null) + suffix, { force: true });
    },
    async open({ ref, name }: Attachment) {
      const file = await open(pathOf(ref)).catch(() => {
        throw new ChannelError({ kind: 'refused', text: texts.fileMissing(name) }, 'not downloaded');
      });
      return file.createReadStream();
    },
  };
}
