mod artifacts;
mod bundle;
mod sections;
mod source;
