const element = (id) => document.getElementById(id);
const audio = document.querySelector("audio");
let recording; // The latest file.
let transcript;
let terms; // Those that it was made with.
let words = []; // Their elements, in order of time.
let job; // Aborts the request that is under way.
let stopRecording;

const key = () => element("key").value.trim();
const report = (message) => { element("problem").textContent = message; };
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

async function request(path, options = {}) {
  const headers = key() ? { Authorization: `Bearer ${key()}` } : {};
  const response = await fetch(path, { ...options, headers });
  if (response.ok) return response;
  if (response.status !== 401) throw new Error((await response.json()).error.message);
  element("key-field").hidden = false;
  throw new Error("This server needs its API key. Enter it above.");
}

async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let unread = "", next; !(next = await reader.read()).done;) {
    const events = (unread + next.value).split("\n\n");
    unread = events.pop();
    for (const text of events)
      yield text.startsWith(":") ? { type: "progress", seconds: +text.slice(1) } : JSON.parse(text.slice(5));
  }
}

function begin(status) {
  job?.abort();
  audio.pause();
  report("");
  element("status").textContent = status;
  element("result").hidden = true;
  element("text").replaceChildren();
}

function showTranscript() {
  const paragraphs = [];
  words = [];
  let last;
  for (const segment of transcript.segments) {
    if (!last || segment.speaker !== last.speaker || segment.start - last.end > 1.5 ||
        paragraphs.at(-1).childNodes.length > 100) {
      paragraphs.push(document.createElement("p"));
      if (segment.speaker) paragraphs.at(-1).appendChild(document.createElement("b")).append(`${segment.speaker}:`);
    }
    for (const word of segment.words.length ? segment.words : [{ word: ` ${segment.text}`, start: segment.start }]) {
      const span = paragraphs.at(-1).appendChild(document.createElement("span"));
      span.textContent = word.word;
      span.dataset.start = word.start;
      words.push(span);
    }
    last = segment;
  }
  words.sort((a, b) => a.dataset.start - b.dataset.start);
  element("text").replaceChildren(...paragraphs);
  element("status").textContent = words.length ? "Done. Click a word to hear it." : "No speech was heard.";
  element("result").hidden = false;
}

async function transcribe(file) {
  if (!file || stopRecording) return;
  begin(`Sending ${file.name}…`);
  const own = job = new AbortController();
  recording = file;
  URL.revokeObjectURL(audio.src);
  audio.src = URL.createObjectURL(file);
  element("cancel").hidden = element("again").hidden = false;
  const body = new FormData();
  const fields = {
    response_format: "earful_json", stream: true, language: element("language").value,
    keywords: element("terms").value, diarize: element("speakers").checked, file,
  };
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  try {
    for await (const event of eventsOf(await request("v1/audio/transcriptions", { method: "POST", body, signal: own.signal }))) {
      if (event.error) throw new Error(event.error.message);
      if (event.type === "progress") element("status").textContent = `Transcribed ${clock(event.seconds)}…`;
      if (event.delta) element("text").append(event.delta);
      if (!event.transcript) continue;
      transcript = event.transcript;
      terms = fields.keywords;
      report((event.warnings ?? []).join("\n"));
      return showTranscript();
    }
    throw new Error("The server stopped before the end.");
  } catch (error) {
    if (job !== own) return;
    element("status").textContent = own.signal.aborted ? "Cancelled." : "";
    if (!own.signal.aborted) report(error.message);
  } finally {
    if (job === own) element("cancel").hidden = true;
  }
}

function wavFile(blocks, rate) {
  const size = blocks.reduce((sum, block) => sum + block.byteLength, 0);
  const numbers = (...values) => new Uint32Array(values);
  const monoPcm = 0x10001;
  const sixteenBits = 0x100002;
  return new File(
    ["RIFF", numbers(size + 36), "WAVEfmt ", numbers(16, monoPcm, rate, rate * 2, sixteenBits), "data", numbers(size), ...blocks],
    "recording.wav", { type: "audio/wav" });
}

// Returns a function that sends audio for live text, and one that ends that.
function openCaptions(rate) {
  const protocols = ["realtime", ...key() ? [`openai-insecure-api-key.${encodeURIComponent(key())}`] : []];
  const socket = new WebSocket(new URL("v1/realtime", location.href.replace("http", "ws")), protocols);
  const transcription = { language: element("language").value, keywords: [element("terms").value] };
  const waiting = [{ type: "session.update", session: { audio: { input: { format: { rate }, transcription } } } }];
  socket.onerror = () => report("Live text is not available. The recording goes on.");
  socket.onmessage = ({ data }) => {
    const event = JSON.parse(data);
    if (event.error) report(event.error.message);
    if (event.type.endsWith(".delta")) element("text").append(event.delta);
    if (event.type.endsWith(".completed")) element("text").append(" ");
  };
  const send = (block) => {
    waiting.push({ type: "input_audio_buffer.append", audio: btoa(String.fromCharCode(...new Uint8Array(block.buffer))) });
    if (socket.readyState === WebSocket.CONNECTING) return;
    for (const event of waiting.splice(0)) if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(event));
  };
  return [send, () => { socket.onmessage = socket.onerror = null; socket.close(); }];
}

async function record() {
  if (!navigator.mediaDevices) throw new Error("Browsers record only on localhost, or over HTTPS.");
  await request("v1/models");
  const microphone = await navigator.mediaDevices.getUserMedia({ audio: true });
  const context = new AudioContext();
  await context.audioWorklet.addModule("recorder.js");
  const recorder = new AudioWorkletNode(context, "recorder", { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" });
  const blocks = [];
  const [send, close] = openCaptions(context.sampleRate);
  recorder.port.onmessage = ({ data }) => { blocks.push(data); send(data); };
  context.createMediaStreamSource(microphone).connect(recorder);
  job?.abort();
  job = undefined;
  begin("Listening…");
  element("cancel").hidden = true;
  element("record").textContent = "Stop";
  stopRecording = () => {
    stopRecording = undefined;
    element("record").textContent = "Record";
    for (const track of microphone.getTracks()) track.stop();
    context.close();
    close();
    // The whole recording gives better text than its pieces did, and the times of its words.
    return transcribe(wavFile(blocks, context.sampleRate));
  };
}

async function download() {
  // The recording may be named for someone whose name was replaced.
  const title = /->|=>|→/.test(terms) ? "Transcript" : recording.name.replace(/\.[^.]*$/, "");
  if (element("terms").value !== terms) report("This download lacks your changes to Names and terms. Choose Transcribe again to use them.");
  const format = element("format").value;
  const response = await request(`export?${new URLSearchParams({ format, title })}`, { method: "POST", body: JSON.stringify(transcript) });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([await response.arrayBuffer()], { type: "application/octet-stream" }));
  link.download = `${title}.${format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

function markCurrentWord() {
  document.querySelector(".now")?.classList.remove("now");
  words.findLast((word) => word.dataset.start <= audio.currentTime + 0.1)?.classList.add("now");
}

const reporting = (work) => () => Promise.resolve(work()).catch((error) => report(error.message));
let isStarting = false;
element("record").onclick = reporting(async () => {
  if (stopRecording) return stopRecording();
  if (isStarting) return;
  isStarting = true;
  await record().finally(() => { isStarting = false; });
});
element("download").onclick = reporting(download);
element("choose").onclick = () => element("file").click();
element("file").onchange = ({ target }) => { transcribe(target.files[0]); target.value = ""; };
element("again").onclick = () => transcribe(recording);
element("cancel").onclick = () => job.abort();
element("text").onclick = ({ target }) => {
  if (target.dataset.start === undefined || !getSelection().isCollapsed) return;
  audio.currentTime = Math.max(0, target.dataset.start - 0.05);
  audio.play().catch(() => report("This browser cannot play that file."));
};
audio.ontimeupdate = markCurrentWord;
document.ondragover = (event) => { event.preventDefault(); document.body.className = "dragging"; };
document.ondragleave = () => { document.body.className = ""; };
document.ondrop = (event) => {
  event.preventDefault();
  document.body.className = "";
  transcribe(event.dataTransfer.files[0]);
};
reporting(() => request("v1/models"))();
