import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, type ReactNode } from 'react';

interface VirtualListProps<Item> {
  items: Item[];
  label: string;
  rowHeight: number;
  keyOf(item: Item): string | number;
  children(item: Item): ReactNode;
}

/** Rows of one height, of which only those in view exist. It fills a flex column and scrolls itself. */
export function VirtualList<Item>({ items, label, rowHeight, keyOf, children }: VirtualListProps<Item>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- The React Compiler is not used.
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    // Tab must find a next row to move to.
    overscan: 3,
  });
  return (
    <div ref={scroller} style={{ flex: 1, minHeight: 0, overflow: 'auto' }}>
      <ul aria-label={label} style={{ position: 'relative', height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => (
          <li
            key={keyOf(items[index]!)}
            aria-setsize={items.length}
            aria-posinset={index + 1}
            style={{ position: 'absolute', inset: `${start}px 0 auto`, height: rowHeight }}
          >
            {children(items[index]!)}
          </li>
        ))}
      </ul>
    </div>
  );
}
