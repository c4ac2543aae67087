mod bundle;
mod sections;
mod source;
