"""Bringing new samples to a model's scale, and flagging those that fit nowhere."""
