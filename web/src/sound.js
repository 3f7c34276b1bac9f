// Plays the sounds that the program sends. A browser allows that only after the first click or key.

/** A browser takes only some sample rates, so every sound is given this one, and is played faster or slower. */
const NOMINAL_RATE = 22050;
const MOST_VOICES = 48;

/** @type {{ context: AudioContext, channels: ChannelMergerNode } | undefined} */
let speaker;
let voices = 0;

function switchOn() {
  if (!speaker) {
    const context = new AudioContext();
    const channels = context.createChannelMerger(2);
    // The compressor keeps a din from being too loud for the speakers.
    channels.connect(context.createDynamicsCompressor()).connect(context.destination);
    speaker = { context, channels };
  }
  speaker.context.resume();
}

export function setUpSound() {
  addEventListener("pointerdown", switchOn);
  addEventListener("keydown", switchOn);
}

/** @param {Float32Array<ArrayBuffer>} samples @param {number} samplesPerSecond @param {number[]} gains */
export function playSound(samples, samplesPerSecond, gains) {
  if (speaker?.context.state !== "running" || voices >= MOST_VOICES || samples.length === 0) {
    return;
  }
  const { context, channels } = speaker;
  const buffer = context.createBuffer(1, samples.length, NOMINAL_RATE);
  buffer.copyToChannel(samples, 0);
  const source = new AudioBufferSourceNode(context, { buffer, playbackRate: samplesPerSecond / NOMINAL_RATE });
  for (const [channel, gain] of gains.entries()) {
    source.connect(new GainNode(context, { gain })).connect(channels, 0, channel);
  }
  voices += 1;
  source.onended = () => (voices -= 1);
  source.start();
}
