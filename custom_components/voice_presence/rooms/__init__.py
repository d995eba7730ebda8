"""The rooms of a home: their equipment, their inputs and what they have heard."""
