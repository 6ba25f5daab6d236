"""BODGERS, the Basic One-Dice Gloranthan Epic Roleplaying System, by Lewis Jardine."""
