"""What a reader can touch, in JupyterLab and on the site: sliders, a board, and a replay of a game."""
