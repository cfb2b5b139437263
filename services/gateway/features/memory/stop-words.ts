// Words so common that they do not help to match one task with another.

const ENGLISH = `about add added after again all also always am an and any anything are aren as at back be because been
  before being both but by can cannot change changed check could did didn do does doesn doing don done each else even
  every fix fixed for from get give go going good got had has have he hello help her here hey hi him his how if in
  instead into is isn it its just keep know let like ll look make made many may me more most much must my need needs
  never new no not now of off ok okay on once one only or other our out over please put re really same see she should
  show so some something still such sure take tell than thank thanks that the their them then there these they thing
  things think this those through to too try up us use used uses using ve very want was way we well were what when where
  which while who why will with without won would yes yet you your`;

const INDONESIAN = `ada adalah agar aja akan aku anda apa apakah atau bagaimana bahwa banyak baru belum berapa biar bikin
  bisa boleh buat buatkan bukan cek coba dalam dan dari deh dengan di dia dimana dong dulu gak gimana gunakan hai halo
  hanya harus ini itu jadi jangan jika juga kalau kami kamu kan kapan karena kasih ke kenapa kita kok lagi lalu lanjut
  lebih lihat maka makasih mana masih mau mereka mohon nggak nih nya oke oleh pada pakai para perbaiki perlu pun saat
  saja sama sangat saya sebagai sebelum sedang sekarang selalu semua seperti setelah siapa sih silakan sini sudah supaya
  tadi tak tambah tambahkan tanpa tapi telah tentang terima tersebut tetapi tidak tolong ubah udah untuk ya yang yg`;

const CJK =
  '一下 一个 这个 那个 什么 怎么 我们 可以 帮我 请帮 谢谢 没有 如何 私 何 見 教 下 해줘 세요 니다 주세 해주 합니';

export const STOP_WORDS = new Set([ENGLISH, INDONESIAN, CJK].join(' ').split(/\s+/));
