import { useEffect, useState } from 'preact/hooks';

export type Theme = Record<'text' | 'faint' | 'lines' | 'accent' | 'surface' | 'lightness' | 'font', string>;

/** The style sheet's colours, for a canvas, which cannot follow a variable by itself. */
export function useTheme(): Theme {
  const [theme, setTheme] = useState(currentTheme);
  useEffect(() => {
    const update = () => {
      setTheme(currentTheme());
    };
    // VS Code sets the variables on the root, and the kind of theme on the body. A saved report follows the system.
    const observer = new MutationObserver(update);
    for (const element of [document.documentElement, document.body])
      observer.observe(element, { attributeFilter: ['style', 'class'] });
    const scheme = matchMedia('(prefers-color-scheme: dark)');
    scheme.addEventListener('change', update);
    return () => {
      observer.disconnect();
      scheme.removeEventListener('change', update);
    };
  }, []);
  return theme;
}

function currentTheme(): Theme {
  const style = getComputedStyle(document.body);
  return {
    text: style.color,
    faint: style.getPropertyValue('--faint'),
    lines: style.getPropertyValue('--lines'),
    accent: style.getPropertyValue('--accent'),
    surface: style.getPropertyValue('--surface'),
    lightness: style.getPropertyValue('--label-lightness'),
    font: style.fontFamily,
  };
}
