/** Runs a job once all earlier jobs with the same key have finished or failed. */
export type KeyedQueue = <Result>(key: string, job: () => Promise<Result>) => Promise<Result>;

export function createKeyedQueue(): KeyedQueue {
  const lastJobByKey = new Map<string, Promise<unknown>>();
  return (key, job) => {
    const result = (lastJobByKey.get(key) ?? Promise.resolve()).then(job, job);
    lastJobByKey.set(key, result);
    return result;
  };
}
