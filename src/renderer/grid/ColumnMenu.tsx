import { Check, Columns3 } from 'lucide-react';
import { DropdownMenu as Menu } from 'radix-ui';
import { Button } from '../widgets/Button.tsx';
import floating from '../widgets/floating.module.css';
import type { RecordTable } from './record-table.ts';

export function ColumnMenu({ table, onReset }: { table: RecordTable; onReset: () => void }) {
  const isLastShown = table.getVisibleLeafColumns().length === 1;
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger asChild>
        <Button look="icon" title="Columns">
          <Columns3 />
        </Button>
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content className={floating.surface} align="end" sideOffset={4}>
          {table.getAllLeafColumns().map((column) => (
            <Menu.CheckboxItem
              key={column.id}
              className={floating.item}
              checked={column.getIsVisible()}
              disabled={isLastShown && column.getIsVisible()}
              onCheckedChange={(isShown) => column.toggleVisibility(isShown)}
              onSelect={(event) => event.preventDefault()}
            >
              <span className={floating.check}>{column.getIsVisible() && <Check />}</span>
              {column.columnDef.meta?.label}
            </Menu.CheckboxItem>
          ))}
          <Menu.Separator className={floating.separator} />
          <Menu.Item className={floating.item} onSelect={onReset}>
            <span className={floating.check} />
            Reset columns
          </Menu.Item>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
