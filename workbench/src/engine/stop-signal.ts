// Tells a search to stop in a browser that cannot pause it. The worker can then take no message, and shared memory
// needs special headers from the host. But the worker can ask at any time whether a blob's address is still valid.

export const newStopSignal = (): string => URL.createObjectURL(new Blob([" "], { type: "text/plain" }));

export const raiseStopSignal = (signal: string): void => URL.revokeObjectURL(signal);

export function isRaised(signal: string): boolean {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", signal, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}
