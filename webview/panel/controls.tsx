import { Button, Choice } from '../controls';
import type { PartProps } from './section';

export function Controls({
  attack: { status, recipes, recipe, targets, target = '', isEvading },
  act,
}: PartProps) {
  const isRunning = status === 'running';
  return (
    <div class="controls" role="group" aria-label="Attack">
      <Choice
        label="Recipe"
        value={recipe}
        options={recipes.map(({ name, summary }) => ({ value: name, title: summary }))}
        onChange={(value) => act({ type: 'choose', choices: { recipe: value } })}
      />
      {targets.length > 0 ? (
        <Choice
          label="Flip to"
          value={target}
          options={[{ value: '', label: 'any label' }, ...targets.map((value) => ({ value }))]}
          onChange={(value) => act({ type: 'choose', choices: { target: value } })}
        />
      ) : (
        <span />
      )}
      <Button onClick={() => act({ type: isRunning ? 'stop' : 'again' })}>
        {isRunning ? 'Stop' : 'Again'}
      </Button>
      <label
        class="check small"
        title="Count only flips that the ood, malformed and unnatural flags all miss"
      >
        <input
          type="checkbox"
          checked={isEvading}
          onChange={({ currentTarget }) =>
            act({ type: 'choose', choices: { isEvading: currentTarget.checked } })
          }
        />
        Evade the flags too
      </label>
    </div>
  );
}
