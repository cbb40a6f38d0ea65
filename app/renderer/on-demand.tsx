import { useEffect, useState, type ComponentType, type ReactNode } from 'react';

/** A component whose code loads when it is first shown. With `lazy`, React holds the result back for 300 ms. */
export function onDemand<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let loaded: { Component: ComponentType<Props> } | undefined;
  return function OnDemand(props: Props): ReactNode {
    const [found, setFound] = useState(loaded);
    useEffect(() => {
      if (found) return;
      load().then(
        (Component) => setFound((loaded = { Component })),
        // Thrown while rendering, it reaches the error boundary.
        (error: unknown) =>
          setFound(() => {
            throw error;
          }),
      );
    }, [found]);
    return found && <found.Component {...props} />;
  };
}
