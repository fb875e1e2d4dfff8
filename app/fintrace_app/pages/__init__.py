"""The Streamlit pages. They show what the library returns, and decide nothing."""
