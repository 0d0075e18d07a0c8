// Runs on the audio thread, and posts the microphone's samples as 16-bit blocks.
registerProcessor("recorder", class extends AudioWorkletProcessor {
  block = new Int16Array(4096);
  filled = 0;

  process([[samples = []]]) {
    for (const sample of samples) {
      this.block[this.filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
      if (this.filled < this.block.length) continue;
      this.port.postMessage(this.block);
      this.filled = 0;
    }
    return true;
  }
});
