"""entaug"""
