// What WhatsApp's two providers, the Cloud API and Baileys, have in common.

export const COMMON_CAPABILITIES = { rooms: false, liveThreadNames: false, bounces: true };
export const MAX_FILE_BYTES = 100 * 2 ** 20;

/** How WhatsApp will show a file. It plays only these formats, and only up to these sizes. */
export function mediaKindOf(mime: string, sizeBytes: number) {
  if (/^image\/(jpeg|png)$/.test(mime) && sizeBytes <= 5e6) return 'image';
  if (sizeBytes > 16e6) return 'document';
  if (/^audio\/(ogg|opus)\b/.test(mime)) return 'voice';
  if (/^audio\/(aac|amr|mpeg|mp4)$/.test(mime)) return 'audio';
  return mime === 'video/mp4' ? 'video' : 'document';
}
