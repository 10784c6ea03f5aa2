// Tells a busy worker to stop. It cannot take a message while it works, and shared memory needs special headers from
// the host. But it can ask at any time whether a blob's address is still valid.

export const newStopSignal = (): string => URL.createObjectURL(new Blob([" "]));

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
